// Spaces on a product are told apart although their fields have the same size.
//
// RUN: mkdir -p %t && cd %t && dgc %S/Inputs/kinds.dg -o kinds.o
// RUN: %{cc} -I. %s kinds.o $(pkg-config --cflags --libs dg-checkpoint) -o kinds && ./kinds
#include <dg_checkpoint.h>

#include "Inputs/samples.h"
#include "kinds.h"

static dg_status read_into(sample into) {
  return dg_checkpoint_read("f.h5", &(dg_checkpoint_entry){"f", into.field}, 1);
}

static void expect_refused(const dg_space *space, const char *words) {
  EXPECT_ERROR(read_into(new_sample(space, 0, 1)), DG_ERROR_ARGUMENT, words);
}

int main(void) {
  kinds_plan *plan, *transposed;
  EXPECT_OK(kinds_create(3, 5, &plan));
  EXPECT_OK(kinds_create(5, 3, &transposed));
  const sample saved = filled_at_random(new_sample(kinds_space_Plane(plan), 0, 1), -1, 1),
               restored = new_sample(kinds_space_Plane(plan), 0, 1);
  EXPECT_OK(dg_checkpoint_write("f.h5", &(dg_checkpoint_entry){"f", saved.field}, 1));
  EXPECT_OK(read_into(restored));
  for (int64_t i = 0; i < saved.size; i++) EXPECT(fetch(restored)[i] == saved.values[i]);

  expect_refused(kinds_space_Line(plan),
                 "it is (modal, order 1, 2 axes, serendipity, times 5), not (modal, order 3, 1");
  expect_refused(kinds_space_Gauss(plan), "not (quadrature, 2 axes, times 5)");
  expect_refused(kinds_space_Counted(plan), "not (counted points, times 5)");
  expect_refused(kinds_space_Plane(transposed), "serendipity, times 3)");
  free_samples();
  kinds_destroy(plan);
  kinds_destroy(transposed);
}
