# shellcheck shell=bash
# Compiles a program into NAME.o and links it with a driver. %{set-up} sets `cc`, and tests then call
#
#   build DRIVER.c NAME PROGRAM.dg [dgc flags...]
build() {
  local driver flags text
  driver=$(basename "$1" .c)
  dgc "${@:3}" -o "$2.o" || return
  read -ra flags < <(pkg-config --cflags dg-mpi)
  # The driver is compiled again only if its text, with the generated header, has changed.
  text=$("${cc[@]:?}" -I. "${flags[@]}" -E -P "$1" | cksum) || return
  [[ $text == "${compiled_text-}" ]] || "${cc[@]}" -I. "${flags[@]}" -c "$1" -o "$driver.driver.o" || return
  compiled_text=$text
  read -ra flags < <(pkg-config --libs dg-mpi "${packages[@]:-dg}")
  "${cc[@]}" "$driver.driver.o" "$2.o" "${flags[@]}" -o "$driver"
}
