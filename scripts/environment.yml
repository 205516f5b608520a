# What building recheck takes, from conda-forge. See docs/install.md.
name: recheck
channels:
  - conda-forge
  - nodefaults
dependencies:
  - c-compiler
  - cxx-compiler
  - cmake >=3.25
  - ninja
  - pkg-config
  - python >=3.9
  - llvmdev 22.1.*
  - zlib
  - zstd
  - libxml2-devel
  - re2
  - fmt
  - pcre2
  - cli11
