// dg.recurrence, with a column in each lane.
#include "lowering/columns.h"

#include "analysis/cost.h"
#include "analysis/parameters.h"
#include "recurrence.h"
#include "to_openmp/step.h"

typedef struct {
  column_finder finder;
  step *s;
  MlirValue pack;
} pack_finder;

static column find_in_pack(column_finder *finder, MlirValue field) {
  const pack_finder *self = (pack_finder *)finder;
  const int64_t unit = vector_bytes(&self->s->e->machine);
  return (column){emit_pack_entry(self->s, emit_stored_value(self->s, field), self->pack), unit * components_of(field),
                  unit};
}

static MlirValue find_uniforms(column_finder *finder) {
  return emit_slot(((pack_finder *)finder)->s, (dg_slot_info){DG_SLOT_UNIFORMS});
}

static MlirValue load_uniform(column_finder *finder, MlirValue field, int component) {
  step *s = ((pack_finder *)finder)->s;
  const MlirValue uniforms = find_uniforms(finder);
  return emit_from_double(
      s->e, emit_load(s->e, ir_type("f64"), uniforms, sizeof(double) * (uniform_index(field) + component)));
}

// A turn waits for the one before it, so however short it is, it has time to spare.
static void begin_turn(column_finder *finder) {
  enum { LEAST_WORK = 5 };
  step *s = ((pack_finder *)finder)->s;
  const recurrence loop = read_recurrence(&(formula){0}, s->op);
  emit_prefetches(s, (double)DG_MAX(cost_of_terms(put_values(&loop)).flops, LEAST_WORK));
}

void emit_recurrence(step *s) {
  pack_finder self = {{find_in_pack, load_uniform, find_uniforms, begin_turn}, s, begin_packs(s, NOTHING)};
  emit_column_loop(s->e, s->op, &self.finder);
  end_void_region(s->e);
}
