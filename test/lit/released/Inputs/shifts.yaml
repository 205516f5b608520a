description: Shifts by a variable amount.

axes:
  type:
    - {name: i8, ir: i8}
    - {name: v2i8, ir: <2 x i8>}
  shift: [shl, lshr]

exclude:
  - {type: v2i8, shift: lshr}

language: ir
run-pass: legalizer
prelude: |
  declare void @unused()

name: "{{shift}}_{{type.name}}"
body: |
  define {{type.ir}} @{{name}}({{type.ir}} %x, {{type.ir}} %n){{#llc}} nounwind{{/llc}} {
    %r = {{shift}} {{type.ir}} %x, %n
    ret {{type.ir}} %r
  }
