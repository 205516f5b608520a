description: Reductions of a vector to one element.

axes:
  op:
    - {name: add}
    - {name: mul}
    - {name: and}
    - {name: or}
    - {name: xor}
    - {name: smax}
    - {name: smin}
    - {name: umax}
    - {name: umin}
    - {name: fadd, starts: true}
    - {name: fmul, starts: true}
    - {name: fmax}
    - {name: fmin}
  flags: ["", reassoc]
  type:
    - {name: v8i16, ir: <8 x i16>, element: i16}
    - {name: v4i32, ir: <4 x i32>, element: i32}
    - {name: v2i64, ir: <2 x i64>, element: i64}
    - {name: v4f32, ir: <4 x float>, element: float}
    - {name: v2f64, ir: <2 x double>, element: double}

exclude:
  - {type: [v8i16, v4i32, v2i64], op: [fadd, fmul, fmax, fmin]}
  - {type: [v4f32, v2f64], op: [add, mul, and, or, xor, smax, smin, umax, umin]}
  # Only sums and products have an order to give up.
  - {flags: reassoc, op: [add, mul, and, or, xor, smax, smin, umax, umin, fmax, fmin]}

name: "reduce_{{op.name}}_{{flags}}_{{type.name}}"
body: |
  define {{type.element}} @{{name}}({{#op.starts}}{{type.element}} %start, {{/op.starts}}{{type.ir}} %x){{#llc}} nounwind{{/llc}} {
    %r = call {{#flags}}{{flags}} {{/flags}}{{type.element}} @llvm.vector.reduce.{{op.name}}.{{type.name}}({{#op.starts}}{{type.element}} %start, {{/op.starts}}{{type.ir}} %x)
    ret {{type.element}} %r
  }
