description: Shuffles that reverse the elements within each lane of a vector.

axes:
  # For each size of lane, in bits, the mask that reverses it.
  type:
    - name: v8i8
      ir: <8 x i8>
      count: 8
      in16: i32 1, i32 0, i32 3, i32 2, i32 5, i32 4, i32 7, i32 6
      in32: i32 3, i32 2, i32 1, i32 0, i32 7, i32 6, i32 5, i32 4
      in64: i32 7, i32 6, i32 5, i32 4, i32 3, i32 2, i32 1, i32 0
    - name: v4i16
      ir: <4 x i16>
      count: 4
      in32: i32 1, i32 0, i32 3, i32 2
      in64: i32 3, i32 2, i32 1, i32 0
    - name: v2i32
      ir: <2 x i32>
      count: 2
      in64: i32 1, i32 0
    - name: v16i8
      ir: <16 x i8>
      count: 16
      in16: i32 1, i32 0, i32 3, i32 2, i32 5, i32 4, i32 7, i32 6, i32 9, i32 8, i32 11, i32 10, i32 13, i32 12, i32 15, i32 14
      in32: i32 3, i32 2, i32 1, i32 0, i32 7, i32 6, i32 5, i32 4, i32 11, i32 10, i32 9, i32 8, i32 15, i32 14, i32 13, i32 12
      in64: i32 7, i32 6, i32 5, i32 4, i32 3, i32 2, i32 1, i32 0, i32 15, i32 14, i32 13, i32 12, i32 11, i32 10, i32 9, i32 8
      in128: i32 15, i32 14, i32 13, i32 12, i32 11, i32 10, i32 9, i32 8, i32 7, i32 6, i32 5, i32 4, i32 3, i32 2, i32 1, i32 0
    - name: v8i16
      ir: <8 x i16>
      count: 8
      in32: i32 1, i32 0, i32 3, i32 2, i32 5, i32 4, i32 7, i32 6
      in64: i32 3, i32 2, i32 1, i32 0, i32 7, i32 6, i32 5, i32 4
      in128: i32 7, i32 6, i32 5, i32 4, i32 3, i32 2, i32 1, i32 0
    - name: v4i32
      ir: <4 x i32>
      count: 4
      in64: i32 1, i32 0, i32 3, i32 2
      in128: i32 3, i32 2, i32 1, i32 0
    - name: v2i64
      ir: <2 x i64>
      count: 2
      in128: i32 1, i32 0
    - name: v4f32
      ir: <4 x float>
      count: 4
      in64: i32 1, i32 0, i32 3, i32 2
      in128: i32 3, i32 2, i32 1, i32 0
    - name: v2f64
      ir: <2 x double>
      count: 2
      in128: i32 1, i32 0
    - name: v8i32
      ir: <8 x i32>
      count: 8
      in64: i32 1, i32 0, i32 3, i32 2, i32 5, i32 4, i32 7, i32 6
      in128: i32 3, i32 2, i32 1, i32 0, i32 7, i32 6, i32 5, i32 4
      in256: i32 7, i32 6, i32 5, i32 4, i32 3, i32 2, i32 1, i32 0
    - name: v4i64
      ir: <4 x i64>
      count: 4
      in128: i32 1, i32 0, i32 3, i32 2
      in256: i32 3, i32 2, i32 1, i32 0
  lane:
    - {name: 16, is16: true}
    - {name: 32, is32: true}
    - {name: 64, is64: true}
    - {name: 128, is128: true}
    - {name: 256, is256: true}

# A lane holds two elements or more, and fits in the vector.
exclude:
  - {lane: 16, type: [v4i16, v2i32, v8i16, v4i32, v2i64, v4f32, v2f64, v8i32, v4i64]}
  - {lane: 32, type: [v2i32, v4i32, v2i64, v4f32, v2f64, v8i32, v4i64]}
  - {lane: 64, type: [v2i64, v2f64, v4i64]}
  - {lane: 128, type: [v8i8, v4i16, v2i32]}
  - {lane: 256, type: [v8i8, v4i16, v2i32, v16i8, v8i16, v4i32, v2i64, v4f32, v2f64]}

name: "reverse_{{type.name}}_lane{{lane.name}}"
body: |
  define {{type.ir}} @{{name}}({{type.ir}} %x) {
  {{#lane.is16}}
    %rev = shufflevector {{type.ir}} %x, {{type.ir}} poison, <{{type.count}} x i32> <{{type.in16}}>
  {{/lane.is16}}
  {{#lane.is32}}
    %rev = shufflevector {{type.ir}} %x, {{type.ir}} poison, <{{type.count}} x i32> <{{type.in32}}>
  {{/lane.is32}}
  {{#lane.is64}}
    %rev = shufflevector {{type.ir}} %x, {{type.ir}} poison, <{{type.count}} x i32> <{{type.in64}}>
  {{/lane.is64}}
  {{#lane.is128}}
    %rev = shufflevector {{type.ir}} %x, {{type.ir}} poison, <{{type.count}} x i32> <{{type.in128}}>
  {{/lane.is128}}
  {{#lane.is256}}
    %rev = shufflevector {{type.ir}} %x, {{type.ir}} poison, <{{type.count}} x i32> <{{type.in256}}>
  {{/lane.is256}}
    ret {{type.ir}} %rev
  }
