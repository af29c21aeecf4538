# shellcheck shell=bash
# Compiles a program into NAME.o and links it with a driver, which is compiled once. Tests set `cc`, and call
#
#   build DRIVER.c NAME PROGRAM.dg [dgc flags...]
build() {
  local driver flags
  driver=$(basename "$1" .c)
  dgc "${@:3}" -o "$2.o" || return
  read -ra flags < <(pkg-config --cflags dg-mpi)
  [[ -f $driver.driver.o ]] || "${cc[@]:?}" -I. "${flags[@]}" -c "$1" -o "$driver.driver.o" || return
  read -ra flags < <(pkg-config --libs dg-mpi "${packages[@]:-dg}")
  "${cc[@]}" "$driver.driver.o" "$2.o" "${flags[@]}" -o "$driver"
}
