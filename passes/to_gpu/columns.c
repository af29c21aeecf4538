// dg.recurrence, with a thread for each column. A field on levels has its columns side by side, so a warp's accesses to
// one level are contiguous.
#include "lowering/columns.h"

#include "analysis/parameters.h"
#include "to_gpu/launch.h"

typedef struct {
  column_finder finder;
  launch *l;
  MlirOperation op;
  MlirValue element;
} thread_finder;

static column find_own(column_finder *finder, MlirValue field) {
  const thread_finder *self = (thread_finder *)finder;
  const block_field of = emit_block_field(self->l, field);
  return (column){emit_point_address(self->l, of, (spot){self->element, emit_integer(self->l->e, 0)}), of.point_stride,
                  of.component_stride, of.is_constant};
}

static MlirValue load_uniform(column_finder *finder, MlirValue field, int component) {
  launch *l = ((thread_finder *)finder)->l;
  return emit_from_double(l->e, launch_argument(l, DG_PASS_UNIFORM, uniform_index(field) + component));
}

static MlirValue find_uniforms(column_finder *finder) {
  return launch_argument(((thread_finder *)finder)->l, DG_PASS_ALL_UNIFORMS, 0);
}

// A short body is unrolled a little, so that the loads of several levels are in flight at once.
static void begin_turn(column_finder *finder) {
  enum { SHORT_BODY_OPS = 48 };
  const thread_finder *self = (thread_finder *)finder;
  limit_unrolling(self->l->e, ir_ops(ir_body(self->op)).count <= SHORT_BODY_OPS ? 4 : 1);
}

// Every recurrence gives a column to the same thread, whatever the field, and so needs no barrier after another.
static access column_access(MlirValue field, bool writes) {
  access own = access_to(field, writes, false);
  own.own_points = ir_type("index");
  return own;
}

void emit_recurrence_phase(launch *l, MlirOperation op) {
  const value_list inputs = ir_operands(op), results = ir_results(op);
  access_list accesses = {0};
  EACH (input, inputs) PUSH(accesses, column_access(*input, false));
  EACH (result, results) PUSH(accesses, column_access(*result, true));
  order_accesses(l, accesses);
  l->e->at.location = mlirOperationGetLocation(op);
  thread_finder self = {
      {find_own, load_uniform, find_uniforms, begin_turn}, l, op, begin_points(l, 1, NOTHING).element};
  emit_column_loop(l->e, op, &self.finder);
  end_void_region(l->e);
}
