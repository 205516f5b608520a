description: |
  Bitwise logic on two shifts by the same amount, which one shift can replace:
  logic (logic (shift X0, Y), Z), (shift X1, Y)
    --> logic (shift (logic X0, X1), Y), Z

axes:
  op: [and, or, xor]
  shift: [shl, lshr, ashr]
  type: [i32, i64, <4 x i32>, <2 x i64>]
  # Which of the two logic operations have their operands swapped.
  order:
    - {name: commute0}
    - {name: commute1, swap-inner: true}
    - {name: commute2, swap-outer: true}
    - {name: commute3, swap-inner: true, swap-outer: true}

body: |
  define {{type}} @{{name}}({{type}} %x0, {{type}} %x1, {{type}} %y, {{type}} %z){{#llc}} nounwind{{/llc}} {
    %sh0 = {{shift}} {{type}} %x0, %y
    %sh1 = {{shift}} {{type}} %x1, %y
  {{^order.swap-inner}}
    %logic = {{op}} {{type}} %sh0, %z
  {{/order.swap-inner}}
  {{#order.swap-inner}}
    %logic = {{op}} {{type}} %z, %sh0
  {{/order.swap-inner}}
  {{^order.swap-outer}}
    %r = {{op}} {{type}} %logic, %sh1
  {{/order.swap-outer}}
  {{#order.swap-outer}}
    %r = {{op}} {{type}} %sh1, %logic
  {{/order.swap-outer}}
    ret {{type}} %r
  }
