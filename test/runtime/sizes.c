// Sets of every small size, and of sizes on either side of each power of two, where vectors and blocks end.
// RUN: for flags in "" -O0 --precision=f32; do %{run} %s %S/Inputs/sizes.dg $flags || exit; done
// RUN: %if x86-64 %{ %{run} %s %S/Inputs/sizes.dg --cpu=x86-64 %}
// RUN: echo 'schedule summary on openmp { block = 48 }; schedule update on openmp { block = 16 }' > %t.dg
// RUN: %{run} %s %S/Inputs/sizes.dg --schedule=%t.dg
#include "sizes.h"
#include "Inputs/samples.h"

// Small whole numbers, on which both precisions are exact.
static sample whole_numbers(const sizes_plan *plan, int components) {
  const sample made = new_sample(sizes_space_Cells(plan), 0, components);
  fetch(made);
  for (int64_t i = 0; i < made.size * components; i++) {
    EXPECT(made.values[i] == 0 && made.tags[i / components] == i / components);
    made.values[i] = (i % components ? -1 : 1) * floor(1 + 40 * next_random());
  }
  return stored(made);
}

static void test_pointwise(sizes_plan *plan) {
  const sample x = whole_numbers(plan, 1), y = whole_numbers(plan, 1), z = whole_numbers(plan, 1);
  EXPECT_OK(sizes_update(plan, x.field, y.field));
  fetch(x);
  for (int64_t i = 0; i < x.size; i++) EXPECT(x.values[i] == 3 * y.values[i]);
  EXPECT_OK(sizes_polynomial(plan, x.field, y.field, z.field));
  fetch(x);
  double greatest = 0;
  for (int64_t i = 0; i < x.size; i++) {
    EXPECT(x.values[i] == y.values[i] + z.values[i] + (1 - z.values[i]) * z.values[i] * y.values[i]);
    greatest = fmax(greatest, y.values[i]);
  }
  EXPECT_OK(sizes_centre(plan, stored((sample){x.field, .values = y.values}).field));
  fetch(x);
  for (int64_t i = 0; i < x.size; i++) EXPECT(x.values[i] == y.values[i] - greatest);
}

static void test_reductions(sizes_plan *plan) {
  const sample x = whole_numbers(plan, 2);
  double got[3], sum = 0, least = INFINITY, greatest = -INFINITY;
  for (int64_t i = 0; i < x.size; i++) {
    sum += 2 * x.values[2 * i] + x.values[2 * i + 1];
    least = fmin(least, x.values[2 * i]), greatest = fmax(greatest, x.values[2 * i + 1]);
  }
  EXPECT_OK(sizes_summary(plan, x.field, 2, got));
  EXPECT(got[0] == sum && got[1] == least && got[2] == greatest);
}

static void test_size(int64_t count) {
  sizes_plan *plan;
  EXPECT_OK(sizes_create(count, &plan));
  EXPECT(dg_space_size(sizes_space_Cells(plan)) == count);
  test_pointwise(plan);
  test_reductions(plan);
  free_samples();
  sizes_destroy(plan);
}

int main(void) {
  for (int count = 0; count <= 100; count++) test_size(count);
  for (int power = 128; power <= 1 << 16; power *= 2)
    for (int count = power - 1; count <= power + 1; count++) test_size(count);
}
