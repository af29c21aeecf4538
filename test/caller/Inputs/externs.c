// Kernels that call this file's functions, against the same arithmetic in loops.
#include "externs.h"

#include <pthread.h>

#include "Inputs/arrays.h"

typedef struct {
  externs_plan *plan;
  int64_t rows;
  pthread_t thread;
  char calls[16]; // a letter for each
  int failing;    // which call, from 1
  bool calls_back;
  const void *last_input, *last_output;
} record;

static int note(record *log, char letter, const void *input, const void *output) {
  EXPECT(pthread_equal(log->thread, pthread_self()));
  log->calls[strlen(log->calls)] = letter;
  log->last_input = input, log->last_output = output;
  return (int)strlen(log->calls) == log->failing ? -7 : 0;
}

static void expect_calls(record *log, const char *letters) {
  if (strcmp(log->calls, letters) != 0) FAIL("the calls were %s, not %s", log->calls, letters);
  memset(log->calls, 0, sizeof log->calls);
}

int pair_up(void *context, const real *x, real *y) {
  record *log = context;
  if (log->calls_back) EXPECT_ERROR(externs_direct(log->plan, x, y), DG_ERROR_ARGUMENT, "in the middle of a call");
  put_values(y, values_in(x, log->rows), log->rows);
  return note(log, 'p', x, y);
}

int unpair(void *context, const real *y, double scale, real *x) {
  record *log = context;
  double *values = values_in(y, log->rows);
  for (int64_t i = 0; i < log->rows; i++) values[i] *= scale;
  put_values(x, values, log->rows);
  return note(log, 'u', y, x);
}

int summarise(void *context, const real *x, const double *weights, double *total, real *reversed) {
  record *log = context;
  double *values = values_in(x, log->rows), *backwards = new_reals(log->rows);
  *total = weights[1];
  for (int64_t i = 0; i < log->rows; i++) *total += fabs(weights[0]) * (backwards[log->rows - 1 - i] = values[i]);
  put_values(reversed, backwards, log->rows);
  return note(log, 's', x, reversed);
}

int tick(void *context, double *count) {
  *count = (double)strlen(((record *)context)->calls);
  return note(context, 't', NULL, NULL);
}

static void test_round_trip(record *log) {
  const sample u = random_field(externs_space_Rows(log->plan), 1), k = random_field(externs_space_Pairs(log->plan), 1);
  log->failing = 3;
  EXPECT_ERROR(externs_round_trip(log->plan, u.field, k.field, 0.25), DG_ERROR_EXTERN,
               "externs_round_trip: the function unpair returned -7");
  expect_calls(log, "ppu");
  expect_field(u, u.values);

  log->failing = 0;
  double *wanted = new_reals(log->rows);
  for (int64_t i = 0; i < log->rows; i++)
    wanted[i] = u.values[i] * 0.5 * k.values[i / 2] * (i % 2 ? -u.values[i - 1] : u.values[i + 1]) + u.values[i];
  EXPECT_OK(externs_round_trip(log->plan, u.field, k.field, 0.25));
  expect_calls(log, "ppuu");
  expect_field(u, wanted);
}

static void test_plain_arguments(record *log) {
  double *values = random_values(log->rows);
  real *x = array_of(values, log->rows), *y = new_array(log->rows);
  log->calls_back = true;
  EXPECT_OK(externs_direct(log->plan, x, y));
  log->calls_back = false;
  EXPECT(log->last_input == x && log->last_output == y);
  expect_array(y, values, log->rows);
  EXPECT_OK(externs_in_place(log->plan, x));
  for (int64_t i = 0; i < log->rows; i++) values[i] *= 3;
  expect_array(x, values, log->rows);
  expect_calls(log, "ppu");
}

static void test_results(record *log) {
  const sample x = random_field(externs_space_Rows(log->plan), 1), z = new_sample(externs_space_Rows(log->plan), 0, 1);
  const sample y = new_sample(externs_space_Pairs(log->plan), 0, 2);
  double *wanted = new_reals(log->rows), top = -INFINITY, total = 1, counts[2];
  for (int64_t i = 0; i < log->rows; i++) wanted[i] = x.values[i] + 1, top = fmax(top, x.values[i]);
  EXPECT_OK(externs_both_uses(log->plan, z.field, y.field, x.field));
  expect_field(z, wanted);
  expect_field(y, wanted);
  expect_calls(log, "p");

  for (int64_t i = 0; i < log->rows; i++) total += fabs(top) * x.values[i] * x.values[i];
  for (int64_t i = 0; i < log->rows; i++) wanted[i] = pow(x.values[log->rows - 1 - i], 2) / total;
  EXPECT_OK(externs_several(log->plan, x.field, z.field, counts));
  expect_field(z, wanted);
  EXPECT(counts[0] == 1 && counts[1] == 2);
  expect_calls(log, "stt");
}

int main(int argc, char **argv) {
  for (int a = 1; a < argc; a++) {
    record log = {.rows = 2 * (int64_t)integer_from(argv[a]), .thread = pthread_self()};
    EXPECT_OK(externs_create(log.rows, log.rows / 2, &log.plan));
    externs_plan_set_context(log.plan, &log);
    test_round_trip(&log);
    test_plain_arguments(&log);
    test_results(&log);
    free_samples();
    externs_destroy(log.plan);
  }
}
