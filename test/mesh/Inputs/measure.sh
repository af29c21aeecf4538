# shellcheck shell=bash
# For tests that mesh a model and measure it. They set `inputs` to this folder, and work in an empty one.

# model DIM TEXT [gmsh flags...] meshes the text into it.msh.
model() {
  echo "$2" >it.geo && gmsh -v 1 "-$1" it.geo -o it.msh "${@:3}"
}

# channel TEXT [gmsh flags...] adds the text to channel.geo.
channel() {
  model 2 "$(cat "${inputs:?}/channel.geo")"$'\n'"$1" "${@:2}"
}

measure() { ./measure it.msh "$@" >>said; }
