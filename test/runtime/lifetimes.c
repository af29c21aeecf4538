// A mesh, a plan and its fields may be destroyed in any order, and a plan works on without its mesh.
// RUN: MALLOC_PERTURB_=165 %{run} %s %S/Inputs/slope.dg
#include "lifetimes.h"
#include "runtime/Inputs/plate.h"

static void use(lifetimes_plan *plan) {
  const dg_space *space = lifetimes_space_V(plan);
  const sample u = filled(new_sample(space, 2, 1), parabola), g = new_sample(space, 2, 2);
  EXPECT_OK(lifetimes_slope(plan, u.field, g.field));
  EXPECT_OK(dg_wait());
  EXPECT_NEAR(distance_from(g, parabola_slope), 0, 1e-13);
}

int main(void) {
  static const char *const orders[] = {"mpf", "mfp", "pmf", "pfm", "fmp", "fpm"};
  for (int i = 0; i < DG_COUNT(orders); i++) {
    dg_mesh *mesh = new_plate(DG_QUAD, "wall", "open");
    lifetimes_plan *plan;
    EXPECT_OK(lifetimes_create(mesh, 0, &plan));
    for (const char *next = orders[i]; *next; next++) {
      if (plan) use(plan);
      if (*next == 'm') dg_mesh_destroy(mesh);
      if (*next == 'p') lifetimes_destroy(plan), plan = NULL;
      if (*next == 'f') free_samples();
    }
    free_samples();
  }
}
