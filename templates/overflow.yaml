description: Arithmetic that also tells whether it has overflowed.

axes:
  op: [sadd, uadd, ssub, usub, smul, umul]
  type:
    - {name: i8, ir: i8, flag: i1}
    - {name: i16, ir: i16, flag: i1}
    - {name: i32, ir: i32, flag: i1}
    - {name: i64, ir: i64, flag: i1}
    - {name: v4i32, ir: <4 x i32>, flag: <4 x i1>}

name: "{{op}}o_{{type.name}}"
body: |
  define {{type.flag}} @{{name}}({{type.ir}} %x, {{type.ir}} %y, ptr %result){{#llc}} nounwind{{/llc}} {
    %pair = call { {{type.ir}}, {{type.flag}} } @llvm.{{op}}.with.overflow.{{type.name}}({{type.ir}} %x, {{type.ir}} %y)
    %value = extractvalue { {{type.ir}}, {{type.flag}} } %pair, 0
    %overflow = extractvalue { {{type.ir}}, {{type.flag}} } %pair, 1
    store {{type.ir}} %value, ptr %result
    ret {{type.flag}} %overflow
  }
