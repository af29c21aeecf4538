// A field of more than 2^31 values. That takes 9 GB, so it has 2^22 unless lit is given `--param huge`.
// RUN: %{run} %s %S/Inputs/huge.dg --precision=f32 -- %if huge %{ 31 %} %else %{ 22 %}
#include "huge.h"

#include <sys/mman.h>
#include <unistd.h>

#include "Inputs/expect.h"

// Pages that are only read cost nothing.
static void *zeros(size_t bytes) {
  void *pages = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  EXPECT(pages != MAP_FAILED);
  return pages;
}

// All but the first and last windows of these values become the same memory.
static void fold_middle(double *values, int64_t count, int64_t window) {
  const int file = memfd_create("window", 0);
  const off_t bytes = window * (off_t)sizeof *values;
  EXPECT(file >= 0 && ftruncate(file, bytes) == 0);
  for (int64_t at = window; at < count - window; at += window)
    EXPECT(mmap(values + at, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, file, 0) != MAP_FAILED);
}

int main(int argc, char **argv) {
  EXPECT(argc == 2);
  const int64_t power = 1LL << strtol(argv[1], NULL, 10), count = power + 1003,
                marks[] = {0, power - 1, power, count - 1};
  double *values = zeros(count * sizeof *values), results[4];
  float *weights = zeros(count * sizeof *weights);
  for (int i = 0; i < 4; i++) values[marks[i]] = i + 1, weights[marks[i]] = (float)(1 << 4 * i);

  huge_plan *plan;
  dg_field *x;
  EXPECT_OK(huge_create(count, &plan));
  EXPECT(dg_space_size(huge_space_Cells(plan)) == count);
  EXPECT_OK(dg_field_create(huge_space_Cells(plan), 1, &x));
  EXPECT_OK(dg_field_set(x, values));
  EXPECT_OK(huge_update(plan, x, weights, results));
  EXPECT(results[0] == 1 && results[1] == 9 && results[2] == 20 && results[3] == 0x9753);

  fold_middle(values, power, 1 << 20);
  EXPECT_OK(dg_field_get(x, values));
  for (int i = 0; i < 4; i++) EXPECT(values[marks[i]] == 2 * i + 3);
  for (int64_t i = marks[2] + 1; i < marks[3]; i++) EXPECT(values[i] == 1);
  dg_field_destroy(x);
  huge_destroy(plan);
}
