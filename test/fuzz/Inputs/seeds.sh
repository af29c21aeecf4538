#!/usr/bin/env bash
# Fills the working directory with a fuzzer's first inputs, which come from the other tests: seeds.sh source|load|mesh
set -euo pipefail
tests=$(cd "$(dirname "$0")/../.." && pwd)

source_seeds() {
  find "$tests" "$tests/../examples" -name '*.dg' -exec cp -t . {} \;
  for test in names schedules text; do split-file "$tests/front/$test.test" "$test"; done
}

load_seeds() {
  split-file "$tests/front/load.test" files
  cd files
  bash binary.sh
  rm ./*.dg binary.sh
}

mesh_seeds() {
  local inputs=$tests/mesh/Inputs count=0 format options
  cp "$inputs/strip.msh" .
  for format in msh22 "msh22 -bin" msh41 "msh41 -bin"; do
    for options in "-2 mixed2d.geo -setnumber PERIODIC 1" "-2 mixed2d.geo -order 2 -save_parametric" \
      "-2 mixed2d.geo -part 2" "-2 mixed2d.geo -order 2 -setnumber Mesh.SecondOrderIncomplete 1" "-3 mixed3d.geo"; do
      # shellcheck disable=SC2086 # these are lists of words
      (cd "$inputs" && gmsh -v 1 $options -setnumber N 1 -format $format -o "$OLDPWD/$count.msh")
      count=$((count + 1))
    done
  done
}

"$1_seeds"
