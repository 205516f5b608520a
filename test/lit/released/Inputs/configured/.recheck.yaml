llvm-bin: [bin]
llvm-release: 21
exclude:
  - /skipped
substitutions:
  '%passes-to-run': -passes=instsimplify
features: [plugins]
tools:
  my-opt: opt
