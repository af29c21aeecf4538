#!/usr/bin/env bash
# Fills the working directory with a fuzzer's first inputs, which come from the other tests: seeds.sh source|load|mesh
set -euo pipefail
tests=$(cd "$(dirname "$0")/../.." && pwd)

# The path from the top of the repository, with dashes for slashes.
seed_name() { realpath --relative-to="$tests/.." "$1" | tr / -; }

# The fuzzer looks for imports in this folder alone, so an import of a file near the seed gets that file's seed name.
add_source_seed() {
  local path renames=(-e '')
  while read -r path; do
    [[ -f ${1%/*}/$path && ! ${1%/*}/$path -ef $1 ]] || continue # a file that names itself means the library's
    renames+=(-e "s|^import \"$path\"|import \"$(seed_name "${1%/*}/$path")\"|")
  done < <(sed -n 's/^import "\([^"]*\)".*/\1/p' "$1")
  sed "${renames[@]}" "$1" >"$(seed_name "$1")"
}

source_seeds() {
  local file
  while read -r file; do add_source_seed "$file"; done < <(find "$tests" "$tests/../examples" -name '*.dg')
  # These are imported from the library, or through -I.
  cp -t . "$tests"/../tools/library/*.dg "$tests"/front/Inputs/expect.dg "$tests"/programs/shallow_water.dg \
    "$tests"/install/Inputs/project/constants/air.dg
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
