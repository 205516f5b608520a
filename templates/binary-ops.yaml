description: Integer binary operators, with each flag that they can carry.

axes:
  op: [add, sub, mul, shl, lshr, ashr, udiv, sdiv, urem, srem, and, or, xor]
  flags: ["", nuw, nsw, nuw nsw, exact, disjoint]
  type: [i8, i16, i32, i64, <4 x i32>]

exclude:
  - flags: [nuw, nsw, nuw nsw]
    op: [lshr, ashr, udiv, sdiv, urem, srem, and, or, xor]
  - flags: exact
    op: [add, sub, mul, shl, urem, srem, and, or, xor]
  - flags: disjoint
    op: [add, sub, mul, shl, lshr, ashr, udiv, sdiv, urem, srem, and, xor]

body: |
  define {{type}} @{{name}}({{type}} %x, {{type}} %y){{#llc}} nounwind{{/llc}} {
    %r = {{op}} {{#flags}}{{flags}} {{/flags}}{{type}} %x, %y
    ret {{type}} %r
  }
