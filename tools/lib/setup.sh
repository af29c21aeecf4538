# shellcheck shell=bash
# What the scripts in tools/ share: installing what is missing, and building. Source it.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
build=$root/build
# shellcheck disable=SC2034 # for the scripts that source this
toolchain=(clang-22 g++ llvm-22-dev libmlir-22-dev mlir-22-tools libomp-22-dev cmake ninja-build pkg-config libpng-dev)
# shellcheck disable=SC2034 # the build leaves out what needs these, if they are missing
optional_libraries=(libopenmpi-dev openmpi-bin libmetis-dev libhdf5-dev libfftw3-dev libblas3)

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

is_debian_12() { grep -qsx ID=debian /etc/os-release && grep -qsx 'VERSION_ID="12"' /etc/os-release; }

# Whether this system has what the Debian package of that name provides, wherever it came from.
is_provided() {
  case $1 in
    clang-22) first_of clang++-22 clang++ ;;
    clang-format-22 | clang-tidy-22) llvm_tool "${1%-22}" ;;
    llvm-22-dev) llvm_folder libdir ;;
    llvm-22-tools) llvm_tool lit && llvm_tool FileCheck ;;
    libmlir-22-dev) [[ -d $(llvm_folder libdir)/cmake/mlir ]] ;;
    mlir-22-tools) llvm_tool mlir-tblgen ;;
    libomp-22-dev) "$(first_of clang-22 clang)" -fopenmp -include omp.h -fsyntax-only -x c /dev/null ;;
    libclang-rt-22-dev) [[ -d $("$(first_of clang-22 clang)" -print-runtime-dir) ]] ;;
    libpng-dev) pkg-config --exists libpng ;;
    libfftw3-dev) pkg-config --exists fftw3 ;;
    libblas3) [[ $("$(first_of clang-22 clang)" -print-file-name=libblas.so.3) == /* ]] ;;
    libopenmpi-dev) have mpicc ;;
    openmpi-bin) have mpirun ;;
    libmetis-dev) "$(first_of clang-22 clang)" -include metis.h -fsyntax-only -x c /dev/null ;;
    libhdf5-dev) first_of h5cc h5pcc || pkg-config --exists hdf5 ;;
    ninja-build) have ninja ;;
    python3-venv) python3 -c 'import ensurepip, venv' ;;
    qemu-user) have qemu-aarch64 ;;
    gcc-aarch64-linux-gnu) have aarch64-linux-gnu-gcc ;;
    libc6-dev-arm64-cross) aarch64-linux-gnu-gcc -include stdio.h -fsyntax-only -x c /dev/null ;;
    *) have "$1" ;;
  esac &>/dev/null
}

is_installed() { [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$1" 2>/dev/null) == installed* ]]; }

as_root() { if ((EUID == 0)); then "$@"; else sudo "$@"; fi; }
apt_get() { as_root env DEBIAN_FRONTEND=noninteractive apt-get -q -y -o DPkg::Lock::Timeout=300 "$@"; }

# shellcheck disable=SC2016 # apt expands it
mirror_of() { apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' "Codename: $1" | sed -n 1p; }

# Debian's installer adds this suite, but debootstrap does not. It lies beside the main archive.
add_security_suite() {
  local mirror list=/etc/apt/sources.list.d/bookworm-security.list
  mirror=$(mirror_of bookworm)
  [[ $mirror && ! -e $list ]] || return 0
  say "Adding bookworm-security, which has LLVM 22, to apt's sources as $list"
  echo "deb ${mirror%/}-security bookworm-security main" | as_root tee "$list" >/dev/null
  apt_get update || [[ $(mirror_of bookworm-security) ]] || as_root rm "$list"
}

apt_install() {
  ((EUID == 0)) || have sudo || die "as root, run: apt-get update && apt-get install $*"
  say "Installing $*"
  # One broken source fails the update, but the packages may well come from another.
  apt_get update || say "apt-get update failed; trying the lists at hand"
  apt-cache show llvm-22-dev &>/dev/null || [[ $(mirror_of bookworm-security) ]] || add_security_suite
  apt_get install --no-install-recommends "$@" ||
    die "the packages could not be installed. LLVM 22 is in bookworm-security: is that among apt's sources?"
}

# Takes Debian's names. Installs the missing ones on Debian 12; elsewhere stops, unless the system has their like.
need_packages() {
  local package missing=() is_there=is_provided
  if is_debian_12; then is_there=is_installed; fi
  for package; do "$is_there" "$package" || missing+=("$package"); done
  if is_debian_12; then
    ((${#missing[@]} == 0)) || apt_install "${missing[@]}"
  else
    say "This is not Debian 12, so nothing is installed for you. Needed, by Debian's names: $*"
    ((${#missing[@]} == 0)) || die "install your system's equivalent of: ${missing[*]}"
  fi
}

# Installs exactly the versions in a requirements file into build/venv, unless that has been done.
need_python_packages() {
  local receipt=$build/venv/${1##*/}
  cmp -s "$1" "$receipt" && [[ -x $build/venv/bin/python ]] && return
  say "Installing ${1#"$root"/} into build/venv"
  [[ -x $build/venv/bin/pip ]] || python3 -m venv --clear "$build/venv"
  "$build/venv/bin/python" -m pip install --quiet --disable-pip-version-check --no-deps -r "$1"
  cp "$1" "$receipt"
}

# Where there is no CUDA toolkit, takes ptxas and libdevice from NVIDIA's Python packages.
need_cuda_toolkit() {
  [[ -n ${CUDA_HOME:-}${CUDA_PATH:-} || -x /usr/local/cuda/bin/ptxas ]] || have ptxas && return
  need_python_packages "$root/tools/lib/cuda-requirements.txt"
  CUDA_HOME=$("$build/venv/bin/python" -c 'import sysconfig; print(sysconfig.get_path("purelib"))')/nvidia/cu13
  export CUDA_HOME
}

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
