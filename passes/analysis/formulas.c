#include "analysis/formulas.h"

#include "pairs.h"
#include "recurrence.h"

term_list roots_of_step(MlirOperation step) {
  formula terms = {0};
  if (kind_of(step) == OP_MAP) return all_terms(read_map(&terms, step, NULL));
  if (kind_of(step) == OP_PAIRS) return read_pairs(&terms, step).fluxes;
  if (kind_of(step) != OP_RECURRENCE) return (term_list){0};
  const recurrence loop = read_recurrence(&terms, step);
  return put_values(&loop);
}
