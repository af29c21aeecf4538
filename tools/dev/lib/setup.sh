# shellcheck shell=bash
# What the scripts in tools/ share: finding programs, building, and from packages.sh, installing. Source it.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../../.." && pwd)
build=$root/build

say() { printf '==> %s\n' "$*" >&2; }

die() {
  printf '%s: %s\n' "${0##*/}" "$*" >&2
  exit 1
}

have() { command -v "$1" >/dev/null; }

# Prints the first of these programs that exists.
first_of() {
  local name
  for name; do command -v "$name" && return; done
  return 1
}

# Prints one of LLVM 22's folders, given as bindir, libdir or includedir.
llvm_folder() {
  local config
  config=$(first_of llvm-config-22 llvm-config) && [[ $("$config" --version) == 22.* ]] && "$config" "--$1"
}

# Prints the path of a program that comes with LLVM 22.
llvm_tool() { first_of "$(llvm_folder bindir)/$1" "$1-22" "$1"; }

find_clang() { first_of clang-22 clang; }

# shellcheck source=tools/dev/lib/packages.sh
source "$root/tools/dev/lib/packages.sh"
use_venv_cuda_toolkit

# Builds these targets, or all of them.
build_targets() {
  say "Building ${*:-everything} in build/"
  # It is configured every time, to find the optional libraries that have been installed since.
  local generator=(-G Ninja)
  [[ ! -f $build/Makefile ]] || generator=()
  cmake -S "$root" -B "$build" "${generator[@]}" --log-level=WARNING
  cmake --build "$build" --target "${@:-all}"
}

# Builds targets in build/NAME, with these sanitizers in all the C: build_instrumented NAME SANITIZERS TARGET...
build_instrumented() {
  local tree=$build/$1 flags="-fsanitize=$2 -fno-sanitize-recover=all"
  say "Building ${*:3} in build/$1"
  cmake -S "$root" -B "$tree" -G Ninja --log-level=WARNING -DCMAKE_EXE_LINKER_FLAGS="$flags" \
    -DCMAKE_C_FLAGS="$flags -gline-tables-only -fno-omit-frame-pointer"
  ln -sfn ../venv "$tree/venv"
  cmake --build "$tree" --target "${@:3}"
}
