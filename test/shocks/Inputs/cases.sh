# shellcheck shell=bash disable=SC2034 # the tests read `program`
# `program_of CASE` sets the array `program` to the file and the flags that compute that folder of test/reference.
program_of() {
  local here
  here=$(dirname "${BASH_SOURCE[0]}")
  program=("$here/gas_case.dg")
  case $1 in
  split-quad-p3) ;;
  split-hex-p3) program+=(-D SHAPE=hex) ;;
  split-curved-quad-p3) program+=(-D VOLUME=shima) ;;
  split-curved-hex-p4) program+=(-D SHAPE=hex -D P=4 -D FACES=ranocha) ;;
  shock-quad-p3) program+=(-D VOLUME=shima -D MOST=0.5) ;;
  shock-hex-p3) program+=(-D SHAPE=hex -D MOST=0.5) ;;
  shock-curved-quad-p4) program+=(-D P=4 -D MOST=1) ;;
  limit-curved-quad-p3) program+=(-D LIMITS=true) ;;
  water-curved-quad-p3) program=("$here/water_case.dg") ;;
  *) return 1 ;;
  esac
}
