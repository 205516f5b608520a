description: Integer and floating-point comparisons, with each predicate.

axes:
  type:
    - {name: i8, ir: i8, cmp: icmp, result: i1}
    - {name: i32, ir: i32, cmp: icmp, result: i1}
    - {name: i64, ir: i64, cmp: icmp, result: i1}
    - {name: v4i32, ir: <4 x i32>, cmp: icmp, result: <4 x i1>}
    - {name: f32, ir: float, cmp: fcmp, result: i1}
    - {name: f64, ir: double, cmp: fcmp, result: i1}
    - {name: v4f32, ir: <4 x float>, cmp: fcmp, result: <4 x i1>}
  predicate: [eq, ne, sgt, sge, slt, sle,
              oeq, one, ogt, oge, olt, ole, ord, uno, ueq, une,
              ugt, uge, ult, ule]
  flags: ["", samesign, nnan]

exclude:
  - type: [i8, i32, i64, v4i32]
    predicate: [oeq, one, ogt, oge, olt, ole, ord, uno, ueq, une]
  - type: [f32, f64, v4f32]
    predicate: [eq, ne, sgt, sge, slt, sle]
  - {type: [i8, i32, i64, v4i32], flags: nnan}
  - {type: [f32, f64, v4f32], flags: samesign}

name: "{{type.cmp}}_{{flags}}_{{predicate}}_{{type.name}}"
body: |
  define {{type.result}} @{{name}}({{type.ir}} %x, {{type.ir}} %y){{#llc}} nounwind{{/llc}} {
    %cmp = {{type.cmp}} {{#flags}}{{flags}} {{/flags}}{{predicate}} {{type.ir}} %x, %y
    ret {{type.result}} %cmp
  }
