// Fields together with their points and a copy of their values, for comparing with formulas.
#pragma once

#include "Inputs/expect.h"
#include "base/arena.h"

typedef struct {
  dg_field *field;
  int dim, components;
  int64_t size;
  double *coords, *values;
  int64_t *tags;
} sample;

// One component of a field at a position, whose axes beyond the mesh's are zero.
typedef double formula(const double x[3], int component);

// These last until free_samples.
static dg_arena sample_arena;
static DG_LIST(dg_field *) sample_fields;

static inline void free_samples(void) {
  while (sample_fields.count) dg_field_destroy(sample_fields.items[--sample_fields.count]);
  dg_arena_free(&sample_arena);
  sample_fields.items = NULL, sample_fields.capacity = 0;
}

static inline double *new_reals(int64_t count) { return DG_NEW(&sample_arena, double, count); }

// A set has dimension 0.
static inline sample new_sample(const dg_space *space, int dim, int components) {
  const int64_t size = dg_space_size(space);
  sample made = {NULL,
                 dim,
                 components,
                 size,
                 new_reals(size * dim),
                 new_reals(size * components),
                 DG_NEW(&sample_arena, int64_t, size)};
  EXPECT_OK(dg_field_create(space, components, &made.field));
  DG_PUSH(&sample_arena, sample_fields, made.field);
  if (dim) EXPECT_OK(dg_space_coords(space, made.coords));
  EXPECT_OK(dg_space_element_tags(space, made.tags));
  return made;
}

static inline double evaluate_at(sample of, int64_t point, formula *f, int component) {
  double x[3] = {0};
  memcpy(x, &of.coords[point * of.dim], of.dim * sizeof(double));
  return f(x, component);
}

static inline sample stored(sample of) {
  EXPECT_OK(dg_field_set(of.field, of.values));
  return of;
}

static inline sample filled(sample of, formula *f) {
  for (int64_t i = 0; i < of.size * of.components; i++)
    of.values[i] = evaluate_at(of, i / of.components, f, (int)(i % of.components));
  return stored(of);
}

static inline const double *fetch(sample of) {
  EXPECT_OK(dg_field_get(of.field, of.values));
  return of.values;
}

// As fmax, but a NaN stays.
static inline double worse(double a, double b) { return isnan(a) || a > b ? a : b; }

// The largest difference between the field and `f`.
static inline double distance_from(sample of, formula *f) {
  const double *values = fetch(of);
  double largest = 0;
  for (int64_t i = 0; i < of.size * of.components; i++)
    largest = worse(largest, fabs(values[i] - evaluate_at(of, i / of.components, f, (int)(i % of.components))));
  return largest;
}

static inline double zero(const double x[3], int component) { return (void)x, (void)component, 0; }

// In [0, 1), and the same in every run.
static inline double next_random(void) {
  static uint64_t state;
  state = state * 6364136223846793005U + 1442695040888963407U;
  return (double)(state >> 11) / (double)(UINT64_C(1) << 53);
}

static inline sample filled_at_random(sample of, double low, double high) {
  for (int64_t i = 0; i < of.size * of.components; i++) of.values[i] = low + (high - low) * next_random();
  return stored(of);
}

// In [-1, 1]. The copy has the values as the module's precision has rounded them.
static inline sample random_field(const dg_space *space, int components) {
  const sample made = filled_at_random(new_sample(space, 0, components), -1, 1);
  fetch(made);
  return made;
}

static inline int integer_from(const char *text) { return (int)strtol(text, NULL, 10); }
