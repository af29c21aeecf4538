// Runs the kernel `misses` on a curved mesh of rotated elements, with noise at strengths 0 and 1. Each of its results
// must be near zero. Usage: properties PATTERN GEOMETRY_ORDER periodic|closed TOLERANCE
#include "properties.h"
#include "Inputs/grids.h"

enum { NOISES = 9, MOST_MISSES = 32 };

// A cube of three lattice steps becomes a core, and a hex between that and each of its sides.
static void add_nest(grid_maker *self, const int origin[3]) {
  const dg_shape_info *hex = &dg_shapes[DG_HEX];
  for (int side = 0; side <= hex->face_count; side++) {
    piece made = {DG_HEX, self->pieces.count + 1};
    for (int v = 0; v < hex->vertex_count; v++) {
      const bool is_core = side == hex->face_count;
      const int corner = is_core ? v : hex->faces[side].vertices[v % 4], inset = is_core || v >= 4;
      for (int d = 0; d < 3; d++) made.vertices[v][d] = origin[d] + (hex->vertices[corner][d] > 0 ? 3 - inset : inset);
    }
    DG_PUSH(&self->arena, self->pieces, made);
  }
}

// The pattern "nests" is of unstructured hexes: three, four or eight meet at an edge.
static dg_mesh *make_mesh(const char *pattern, grid wanted) {
  if (strcmp(pattern, "nests") != 0) {
    wanted.pattern = pattern_named(pattern), wanted.cells = dim_of(wanted.pattern) == 3 ? 2 : 8;
    return make_grid(wanted);
  }
  wanted.pattern = DG_HEX, wanted.cells = 3;
  grid_maker maker = {wanted, 3};
  for (int c = 0; c < 8; c++) add_nest(&maker, (int[]){c % 2 * 3, c / 2 % 2 * 3, c / 4 * 3});
  shuffle_pieces(&maker);
  return finish_grid(maker);
}

int main(int argc, char **argv) {
  EXPECT(argc == 5);
  dg_mesh *mesh = make_mesh(argv[1], (grid){.geometry = CURVED,
                                            .order = integer_from(argv[2]),
                                            .is_periodic = strcmp(argv[3], "periodic") == 0,
                                            .is_shuffled = true});
  properties_plan *plan;
  EXPECT_OK(properties_create(mesh, &plan));
  const sample noise = random_field(properties_space_V(plan), NOISES);
  for (int strength = 0; strength <= 1; strength++) {
    double misses[MOST_MISSES] = {0}, worst = 0;
    EXPECT_OK(properties_misses(plan, noise.field, strength, misses));
    for (int i = 0; i < MOST_MISSES; i++) {
      if (!(fabs(misses[i]) <= strtod(argv[4], NULL))) FAIL("at strength %d, miss %d is %g", strength, i, misses[i]);
      worst = fmax(worst, fabs(misses[i]));
    }
    printf("at strength %d, the worst miss is %.1e\n", strength, worst);
  }
  free_samples();
  properties_destroy(plan);
  dg_mesh_destroy(mesh);
}
