description: Conversions between integer and floating-point types.

axes:
  op: [trunc, zext, sext, fptrunc, fpext, fptoui, fptosi, uitofp, sitofp]
  types:
    - {name: i8_i32, from: i8, to: i32}
    - {name: i16_i64, from: i16, to: i64}
    - {name: i32_i64, from: i32, to: i64}
    - {name: v4i16_v4i32, from: <4 x i16>, to: <4 x i32>}
    - {name: i32_i8, from: i32, to: i8}
    - {name: i64_i32, from: i64, to: i32}
    - {name: v4i32_v4i16, from: <4 x i32>, to: <4 x i16>}
    - {name: f32_f64, from: float, to: double}
    - {name: v2f32_v2f64, from: <2 x float>, to: <2 x double>}
    - {name: f64_f32, from: double, to: float}
    - {name: v2f64_v2f32, from: <2 x double>, to: <2 x float>}
    - {name: f32_i32, from: float, to: i32}
    - {name: f64_i64, from: double, to: i64}
    - {name: v4f32_v4i32, from: <4 x float>, to: <4 x i32>}
    - {name: i32_f32, from: i32, to: float}
    - {name: i64_f64, from: i64, to: double}
    - {name: v4i32_v4f32, from: <4 x i32>, to: <4 x float>}

# Each group of types suits one or two of the operators.
exclude:
  - types: [i8_i32, i16_i64, i32_i64, v4i16_v4i32]
    op: [trunc, fptrunc, fpext, fptoui, fptosi, uitofp, sitofp]
  - types: [i32_i8, i64_i32, v4i32_v4i16]
    op: [zext, sext, fptrunc, fpext, fptoui, fptosi, uitofp, sitofp]
  - types: [f32_f64, v2f32_v2f64]
    op: [trunc, zext, sext, fptrunc, fptoui, fptosi, uitofp, sitofp]
  - types: [f64_f32, v2f64_v2f32]
    op: [trunc, zext, sext, fpext, fptoui, fptosi, uitofp, sitofp]
  - types: [f32_i32, f64_i64, v4f32_v4i32]
    op: [trunc, zext, sext, fptrunc, fpext, uitofp, sitofp]
  - types: [i32_f32, i64_f64, v4i32_v4f32]
    op: [trunc, zext, sext, fptrunc, fpext, fptoui, fptosi]

body: |
  define {{types.to}} @{{name}}({{types.from}} %x){{#llc}} nounwind{{/llc}} {
    %r = {{op}} {{types.from}} %x to {{types.to}}
    ret {{types.to}} %r
  }
