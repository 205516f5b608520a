description: Atomic loads, stores and updates, with each ordering that they can have.

axes:
  op:
    - {name: load, loads: true}
    - {name: store, stores: true}
    - {name: cmpxchg, compares: true}
    - {name: xchg, updates: true}
    - {name: add, updates: true}
    - {name: sub, updates: true}
    - {name: and, updates: true}
    - {name: nand, updates: true}
    - {name: or, updates: true}
    - {name: xor, updates: true}
    - {name: max, updates: true}
    - {name: min, updates: true}
    - {name: umax, updates: true}
    - {name: umin, updates: true}
  type:
    - {name: i8, align: 1}
    - {name: i16, align: 2}
    - {name: i32, align: 4}
    - {name: i64, align: 8}
  # A cmpxchg that fails stores nothing, so it has nothing to release.
  ordering:
    - {name: monotonic, failure: monotonic}
    - {name: acquire, failure: acquire}
    - {name: release, failure: monotonic}
    - {name: acq_rel, failure: acquire}
    - {name: seq_cst, failure: seq_cst}

exclude:
  - {op: load, ordering: [release, acq_rel]}
  - {op: store, ordering: [acquire, acq_rel]}

name: "atomic_{{op.name}}_{{type.name}}_{{ordering.name}}"
body: |
  {{#op.loads}}
  define {{type.name}} @{{name}}(ptr %p){{#llc}} nounwind{{/llc}} {
    %r = load atomic {{type.name}}, ptr %p {{ordering.name}}, align {{type.align}}
    ret {{type.name}} %r
  {{/op.loads}}
  {{#op.stores}}
  define void @{{name}}(ptr %p, {{type.name}} %x){{#llc}} nounwind{{/llc}} {
    store atomic {{type.name}} %x, ptr %p {{ordering.name}}, align {{type.align}}
    ret void
  {{/op.stores}}
  {{#op.compares}}
  define {{type.name}} @{{name}}(ptr %p, {{type.name}} %old, {{type.name}} %new){{#llc}} nounwind{{/llc}} {
    %pair = cmpxchg ptr %p, {{type.name}} %old, {{type.name}} %new {{ordering.name}} {{ordering.failure}}
    %r = extractvalue { {{type.name}}, i1 } %pair, 0
    ret {{type.name}} %r
  {{/op.compares}}
  {{#op.updates}}
  define {{type.name}} @{{name}}(ptr %p, {{type.name}} %x){{#llc}} nounwind{{/llc}} {
    %r = atomicrmw {{op.name}} ptr %p, {{type.name}} %x {{ordering.name}}
    ret {{type.name}} %r
  {{/op.updates}}
  }
