// What joining periodic faces is made of, whether one process has them all or not.
#pragma once

#include "mesh/draft.h"

// Distance along a direction that no grid shares. Positions that are close have keys that are at least as close.
static inline double dg_key_of(dg_position p) {
  return 0.2236067977 * p.x[0] + 0.3183098862 * p.x[1] + 0.4342944819 * p.x[2];
}

typedef struct {
  int count;
  dg_position shifts[3];
} dg_periods;

// Shifts that are measured in different places differ by noise. Nodes where they meet can satisfy them all only if each
// is an exact sum of the same few periods.
dg_position dg_in_periods(dg_periods *periods, dg_position shift, double tolerance);

// Refuses what is plainly no translation. The faces are compared more closely.
dg_position dg_shift_of_link(dg_draft *draft, const dg_draft_link *link);

bool dg_is_periodic_name(const char *group);

// The group whose name differs in the last letter, or the number of groups if there is none.
int dg_opposite_group(const dg_draft *draft, const char *name);

void dg_check_patch_sizes(const dg_draft *draft, const char *name, int64_t one, int64_t other);
_Noreturn void dg_refuse_lone_face(dg_draft *draft, const char *name, dg_draft_side side, dg_position shift);
_Noreturn void dg_refuse_lone_group(const dg_draft *draft, const char *name);
