// The kernels of loops.dg against the same loops in C. The arguments are numbers of columns.
#include "loops.h"
#include "Inputs/arrays.h"

static int nz;
static const double t = 0.375;

typedef struct {
  const double *a;
  double *x, (*y)[2], *s;
} column;

static void upward(column c) {
  for (int k = 1; k < nz; k++) {
    const double rate = fmin(t * c.a[k] * c.a[k], 1), second = c.y[k][1];
    c.x[k] = (1 - rate) * c.x[k - 1] + c.a[k - 1];
    c.y[k][0] = c.x[k] > 0 ? c.y[k - 1][0] * rate : second;
    c.y[k][1] = c.x[k] > 0 ? c.y[k - 1][1] * rate : *c.s;
  }
}

static void downward(column c) {
  for (int k = nz - 3; k >= 0; k--) {
    c.x[k] -= t * c.x[k + 1] * c.a[k + 2] - 0.25 * c.x[k + 2];
    *c.s = 0.5 * *c.s + c.x[k];
  }
}

static void entangled(column c) {
  for (int k = 1; k < nz - 1; k++) {
    c.x[k] = c.y[k - 1][0] + c.a[k];
    c.y[k][0] = t * c.x[k + 1] - 0.5 * c.x[k];
    c.y[k + 1][1] = c.y[k][0] + c.x[k - 1];
    c.x[k - 1] *= 0.5;
  }
}

static void old_values(column c) {
  *c.s = c.x[nz - 1];
  for (int k = nz - 1; k > 0; k--) {
    c.x[k] = c.x[k - 1] + c.a[k] * t;
    for (int i = 0; i < 2; i++) c.y[k][i] = 2 * c.y[k - 1][i] + c.a[k - 1];
  }
  *c.s += c.x[nz - 1];
}

static void reversed(column c) {
  for (int k = 0; k < nz; k++) {
    c.x[k] = c.x[nz - 1 - k] + c.x[0] * t;
    c.y[nz - 1 - k][0] = c.a[k] + c.x[k];
  }
  for (int k = 0; k < nz; k += 2) c.y[k][1] += c.y[k / 2][1];
}

static void edges(column c) {
  for (int k = 0; k < nz; k++) {
    const int above = DG_MIN(k + 1, nz - 1);
    c.x[k] = k == 0 ? *c.s : 0.5 * (c.x[above] - c.x[k - 1]) + c.a[above] * c.a[above] - c.a[k - 1] * c.a[k - 1];
    c.y[k][0] = c.a[(k + 1) % nz];
    if (k % 2 == 1 && c.a[k - 1] > 0) c.y[k][1] = k;
  }
}

static void counters(column c) {
  double total = 0, time = 0, largest = 0;
  bool found = false;
  for (int k = 0; k < nz; k++) largest = fmax(largest, 1 + c.a[k] * c.a[k]);
  for (int k = 0; k < nz; k++) {
    time += t * k, total += c.a[k];
    if (!found && total > 0.5) found = true, *c.s = 100 * pow(k, 1.5);
    c.x[k] = total * cos(M_PI * k / nz) + time + sin(k) / largest;
  }
  c.y[nz - 1][0] = time, c.y[nz - 1][1] = found ? total : 0;
}

static void profile(column c) {
  *c.s = 0;
  for (int k = 1; k < nz; k++) {
    c.y[k][0] = t * (100 * (pow(k, 1.5) - c.a[k] * pow(k - 1, 1.5)) + sin(nz - k)) / 1000;
    c.y[k][1] = t * (sin(k) - c.a[k] * sin(k - 1) + sin(nz - k)) / 1000;
    *c.s += t * pow(k, 1.5) / 10;
  }
}

static void nested(column c) {
  for (int round = 0; round < 2; round++) {
    for (int k = 0; k < nz; k++) c.x[k] = 0.5 * c.x[k] + *c.s;
    c.x[0] = c.x[1];
    for (int k = 1; k < nz - 1; k++) {
      c.x[k] = (c.a[k - 1] * c.x[k - 1] + c.a[k] * c.x[k] + c.a[k + 1] * c.x[k + 1]) / 4;
      c.y[k][0] += c.x[k], c.y[k][1] += 2 * c.x[k];
    }
  }
  *c.s = 0;
  for (int k = 0; k < nz; k++) *c.s += c.x[k];
}

static void distant(column c) {
  double *w = new_reals(nz), *v = new_reals(nz);
  for (int k = 6; k < nz; k++) {
    w[k] = 0.5 * w[k - 6] + c.a[k];
    v[k] = 0.5 * v[k - 3] + w[k];
    c.x[k] = v[k] + c.x[k - 5] * t;
  }
  for (int k = 0; k < nz; k++) c.y[k][0] = w[k];
}

static void triangular(column c) {
  for (int k = 0; k < DG_MIN(nz, 5); k++)
    for (int j = 0; j < k; j++) c.x[k] -= c.a[j] * c.x[j];
  for (int i = 0; i < 2; i++) {
    for (int k = 1; *c.s > 0 && k < nz; k++) c.y[k][i] += t * c.y[k - 1][i];
    if (*c.s <= 0) c.y[0][i] = 3;
  }
}

static void matrices(column c) {
  double *mixed = new_reals(2 * (int64_t)nz);
  for (int k = 0; k < nz; k++) c.x[k] = c.a[k] + (k ? t * c.x[k - 1] - c.a[k - 1] : 0);
  for (int i = 0; i < 2 * nz; i++)
    for (int k = i / 2, j = 0; j < nz; j++) mixed[i] += cos(k + 3 * j) / nz * c.y[j][i % 2] * c.x[j];
  memcpy(c.y, mixed, nz * sizeof *c.y);
}

static void fresh(column c) {
  c.x[nz - 1] = c.a[0];
  for (int k = nz - 2; k >= 0; k--) c.x[k] = c.a[k] > 0 ? t * c.x[k + 1] : c.a[k];
  for (int k = 0; k < nz; k++) c.y[k][0] = c.x[k], c.y[k][1] = k;
  *c.s = c.a[nz - 1];
}

typedef struct {
  sample a, x, y, s;
} state;

// The fields keep their random values, and their copies get the answers.
static state worked_example(const loops_plan *plan, void (*reference)(column)) {
  const dg_space *levels = loops_space_C(plan);
  const state own = {random_field(levels, 1), random_field(levels, 1), random_field(levels, 2),
                     random_field(loops_space_Columns(plan), 1)};
  if (own.s.size) nz = (int)(own.a.size / own.s.size);
  for (int64_t i = 0; i < own.s.size; i++)
    reference(
        (column){&own.a.values[i * nz], &own.x.values[i * nz], (double (*)[2])own.y.values + i * nz, &own.s.values[i]});
  return own;
}

#define CASE(name) {#name, loops_##name, name}

static const struct {
  const char *name;
  dg_status (*kernel)(loops_plan *, const dg_field *, dg_field *, dg_field *, dg_field *, double);
  void (*reference)(column);
} cases[] = {CASE(upward),   CASE(downward), CASE(entangled), CASE(old_values), CASE(reversed),   CASE(edges),
             CASE(counters), CASE(profile),  CASE(nested),    CASE(distant),    CASE(triangular), CASE(matrices)};

static void test_fresh(loops_plan *plan) {
  const state own = worked_example(plan, fresh);
  real *y = new_array(2 * own.y.size);
  EXPECT_OK(loops_fresh(plan, array_of(own.a.values, own.a.size), own.x.field, y, own.s.field, t));
  expect_field(own.x, own.x.values);
  expect_array(y, own.y.values, 2 * own.y.size);
  expect_field(own.s, own.s.values);
}

int main(int argc, char **argv) {
  for (int a = 1; a < argc; a++) {
    loops_plan *plan;
    EXPECT_OK(loops_create(integer_from(argv[a]), &plan));
    for (int c = 0; c < DG_COUNT(cases); c++) {
      fprintf(stderr, "%s, %s columns\n", cases[c].name, argv[a]);
      const state own = worked_example(plan, cases[c].reference);
      EXPECT_OK(cases[c].kernel(plan, own.a.field, own.x.field, own.y.field, own.s.field, t));
      expect_field(own.x, own.x.values);
      expect_field(own.y, own.y.values);
      expect_field(own.s, own.s.values);
    }
    test_fresh(plan);
    free_samples();
    loops_destroy(plan);
  }
}
