# shellcheck shell=bash
# Sourced by the scripts beside it. Moves to the project's root.

set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# usage: install_packages NAME...
# Asks for root only if one is missing. Elsewhere than on Debian, it trusts
# that their equivalents are there.
install_packages() {
  command -v dpkg-query >/dev/null || return 0
  local name missing=() as_root=()
  for name; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$name" 2>/dev/null) == installed ]] ||
      missing+=("$name")
  done
  ((${#missing[@]})) || return 0
  echo "Installing ${missing[*]}" >&2
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq --no-install-recommends "${missing[@]}"
}

install_test_packages() {
  install_packages doctest-dev llvm-22-tools mlir-22-tools python3 git patch \
    pre-commit chromium groff-base zsh
}

# usage: install_from_conda FOLDER PACKAGE...
# Does nothing if an earlier call has filled the folder.
install_from_conda() {
  [[ -e $1/.complete ]] && return
  echo "Installing ${*:2} in $1" >&2
  rm -rf "$1"
  micromamba create --quiet --yes --prefix "$1" --channel conda-forge "${@:2}"
  touch "$1/.complete"
}

# usage: configure FOLDER [CMAKE_OPTION...]
configure() {
  install_packages cmake ninja-build ccache pkgconf clang-22 llvm-22 \
    llvm-22-dev libzstd-dev zlib1g-dev libre2-dev libpcre2-dev libcli11-dev \
    libfmt-dev python3
  # The compilers are looked up on the system's PATH. On the user's, they can
  # have another path tomorrow, and CMake would then start from scratch.
  cmake -S . -B "$1" -G Ninja --log-level=WARNING \
    -DCMAKE_CXX_COMPILER="$(command -pv clang++-22 || echo clang++-22)" \
    -DCMAKE_C_COMPILER="$(command -pv clang-22 || echo clang-22)" \
    -DCMAKE_CXX_COMPILER_LAUNCHER='env;CCACHE_SLOPPINESS=pch_defines,time_macros;ccache' \
    -DRECHECK_WERROR=ON "${@:2}"
}

# usage: configure_sanitized FOLDER SANITIZERS [CMAKE_OPTION...]
# Assertions are on, so those in LLVM's headers watch our scanners too.
configure_sanitized() {
  install_packages libclang-rt-22-dev
  configure "$1" -DRECHECK_SANITIZE="$2" -DCMAKE_BUILD_TYPE=None \
    -DCMAKE_CXX_FLAGS='-O1 -gline-tables-only' "${@:3}"
  # LLVM's prebuilt libraries share inline allocators with our code, and would
  # not unpoison what it poisons.
  export ASAN_OPTIONS=allow_user_poisoning=0
  export UBSAN_OPTIONS=print_stacktrace=1
  export TSAN_OPTIONS=halt_on_error=1
}
