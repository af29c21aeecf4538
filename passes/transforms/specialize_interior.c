// Gives each map that asks what boundary it is on a second body, in which the answer is "none". Faces away from a
// boundary run that one, and so pay nothing for boundary conditions.
#include "editing.h"
#include "passes.h"

static void specialize(MlirOperation map) {
  formula terms = {0};
  if (read_map_interior(&terms, map).count) return;
  term_list none = {0};
  PUSH(none, term_constant(&terms, 0));
  bindings bound = {0};
  EACH (input, ir_operands(map))
    if (is_geometry_of(ir_definer(*input), GEOMETRY_BOUNDARY)) bind_field(&bound, *input, none);
  if (bound.of_field.count) map_set_interior(map, read_map(&terms, map, &bound));
}

const pass specialize_interior_pass = {"dg-specialize-interior",
                                       "Give maps on faces a body without boundary conditions", .needs = MATHEMATICAL,
                                       .on = OP_MAP, .rewrite = specialize};
