// Modules of different orders and precisions share a program and a mesh, and their plans run side by side.
// RUN: mkdir -p %t && cd %t
// RUN: %{dgc} %S/Inputs/slope.dg -o coarse.o --precision=f32
// RUN: %{dgc} %S/Inputs/slope.dg -o fine.o -D P=5
// RUN: %{cc} -I. -pthread %s coarse.o fine.o %{libdg} -o modules && ./modules
#include <pthread.h>

#include "coarse.h"
#include "fine.h"
#include "runtime/Inputs/plate.h"

typedef struct {
  fine_plan *plan;
  sample u, g;
} job;

static void *repeat(void *context) {
  const job *own = context;
  EXPECT(strstr(dg_error(), "another") == NULL); // each thread has its own sentence
  for (int i = 0; i < 100; i++) {
    EXPECT_OK(fine_slope(own->plan, own->u.field, own->g.field));
    EXPECT_NEAR(distance_from(own->g, parabola_slope), 0, 1e-12);
  }
  return NULL;
}

int main(void) {
  dg_mesh *mesh = new_plate(DG_QUAD, "wall", "open");
  coarse_plan *plan;
  EXPECT_OK(coarse_create(mesh, 0, &plan));
  const sample u = filled(new_sample(coarse_space_V(plan), 2, 1), parabola), g = new_sample(coarse_space_V(plan), 2, 2);
  job jobs[2];
  for (job *each = jobs; each < jobs + 2; each++) {
    EXPECT_OK(fine_create(mesh, 0, &each->plan));
    each->u = filled(new_sample(fine_space_V(each->plan), 2, 1), parabola);
    each->g = new_sample(fine_space_V(each->plan), 2, 2);
  }
  EXPECT_ERROR(coarse_slope(plan, jobs[0].u.field, g.field), DG_ERROR_ARGUMENT, "'u' is a field of another plan");
  EXPECT_ERROR(fine_slope((fine_plan *)plan, u.field, g.field), DG_ERROR_ARGUMENT,
               "fine_slope: the plan is another module's");

  pthread_t threads[2];
  for (int i = 0; i < 2; i++) EXPECT(pthread_create(&threads[i], NULL, repeat, &jobs[i]) == 0);
  EXPECT_OK(coarse_slope(plan, u.field, g.field));
  EXPECT_NEAR(distance_from(g, parabola_slope), 0, 1e-5);
  for (int i = 0; i < 2; i++) {
    EXPECT(pthread_join(threads[i], NULL) == 0);
    fine_destroy(jobs[i].plan);
  }
  free_samples();
  coarse_destroy(plan);
  dg_mesh_destroy(mesh);
}
