description: G_LOAD on AMDGPU, by address space, type and alignment.
language: mir
run-pass: legalizer

axes:
  space:
    - {name: global, number: 1, register: $vgpr0_vgpr1}
    - {name: local, number: 3, register: $vgpr0}
    - {name: constant, number: 4, register: $sgpr0_sgpr1}
    - {name: private, number: 5, register: $vgpr0}
  type: [s8, s16, s32, s64, <2 x s16>, <2 x s32>, <4 x s32>]
  align: [1, 2, 4, 8, 16]

exclude:
  # More than the natural alignment, or a dword's, shows nothing new.
  - {type: [s8, s16, s32, <2 x s16>], align: [8, 16]}
  - {type: [s64, <2 x s32>], align: 16}

name: "load_{{space.name}}_{{type}}_align{{align}}"
body: |
  ---
  name: {{name}}
  tracksRegLiveness: true
  body: |
    bb.0:
      liveins: {{space.register}}

      %0:_(p{{space.number}}) = COPY {{space.register}}
      %1:_({{type}}) = G_LOAD %0 :: (load ({{type}}), align {{align}}, addrspace {{space.number}})
      S_ENDPGM 0, implicit %1
  ...
