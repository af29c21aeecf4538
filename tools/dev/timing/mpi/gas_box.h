// What the two programs here share: a periodic cube of gas, and the kernel `rhs` of the module "flow" on it.
#pragma once

#include <stdlib.h>
#include <string.h>

#include "../check.h"
#include "../gas.h"
#include "flow.h"

enum { VARIABLES = 5 };

typedef struct {
  flow_plan *plan;
  dg_field *state, *result;
  int64_t dofs;
} gas;

static inline dg_box periodic_cube(const char *shape, const char *cells) {
  const int64_t n = strtoll(cells, NULL, 10);
  return (dg_box){strcmp(shape, "tet") ? DG_HEX : DG_TET, {n, n, n}, .high = {1, 1, 1}, .periodic = {true, true, true}};
}

static inline gas create_gas(const dg_mesh *mesh) {
  gas made;
  check(flow_create(mesh, &made.plan));
  check(dg_field_create(flow_space_V(made.plan), VARIABLES, &made.state));
  check(dg_field_create(flow_space_V(made.plan), VARIABLES, &made.result));
  made.dofs = dg_space_size(flow_space_V(made.plan)) * VARIABLES;
  double *values = new_gas_values(made.dofs, VARIABLES);
  check(dg_field_set(made.state, values));
  free(values);
  return made;
}

static inline void run_rhs(void *context) {
  const gas *self = context;
  check(flow_rhs(self->plan, self->state, self->result));
}

static inline void destroy_gas(gas self) {
  dg_field_destroy(self.state);
  dg_field_destroy(self.result);
  flow_destroy(self.plan);
}
