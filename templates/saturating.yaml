description: Arithmetic that stops at the limits of its type.

axes:
  op: [sadd, uadd, ssub, usub, sshl, ushl]
  type:
    - {name: i8, ir: i8}
    - {name: i16, ir: i16}
    - {name: i32, ir: i32}
    - {name: i64, ir: i64}
    - {name: v8i16, ir: <8 x i16>}
    - {name: v4i32, ir: <4 x i32>}

name: "{{op}}_sat_{{type.name}}"
body: |
  define {{type.ir}} @{{name}}({{type.ir}} %x, {{type.ir}} %y){{#llc}} nounwind{{/llc}} {
    %r = call {{type.ir}} @llvm.{{op}}.sat.{{type.name}}({{type.ir}} %x, {{type.ir}} %y)
    ret {{type.ir}} %r
  }
