#include "to_openmp/kernel.h"

#include "analysis/sweeps.h"
#include "to_openmp/step.h"

typedef struct {
  emitter *e;
  kernel_description described;
  int index;
  const char *name;
} kernel_emitter;

// The function that runs a chain on one shape.
typedef struct {
  int64_t number; // as in dg_task
  const char *name;
  bool prefetches;
} routine;

typedef LIST(routine) routine_list;

static routine_list emit_routines(kernel_emitter *self, op_list sweep, int first_chain) {
  const char *domain = chain_domain(sweep.items[0]);
  routine_list routines = {0};
  for (int chain = first_chain; chain < first_chain + sweep.count; chain++)
    DG_EACH_SHAPE (shape, domain ? find_space(sweep.items[0], domain)->shapes : 1U << DG_POINT)
      PUSH(routines, (routine){chain * DG_FRAME_STRIDE + shape, emit_chain(self->e, &self->described, chain, shape),
                               chain_prefetches(sweep.items[0])});
  return routines;
}

#define LOAD_SWEEP(e, kind, sweep, member) emit_load_##kind(e, sweep, offsetof(dg_sweep, member))

static void emit_tasks(emitter *e, routine_list routines, MlirValue frame, MlirValue sweep, MlirValue phase,
                       MlirValue part) {
  const MlirValue row = emit(e, "arith.muli", VALUES(phase, LOAD_SWEEP(e, integer, sweep, parts)), integer_type());
  const MlirValue starts =
      emit_advance(e, LOAD_SWEEP(e, pointer, sweep, starts), emit_add(e, row, part), sizeof(int64_t));
  const MlirValue first = emit_load_integer(e, starts, 0), end = emit_load_integer(e, starts, sizeof(int64_t));
  const MlirValue tasks = emit_advance(e, LOAD_SWEEP(e, pointer, sweep, tasks), first, sizeof(dg_task));
  const MlirValue scratch =
      emit_load_pointer(e, emit_advance(e, LOAD_SWEEP(e, pointer, sweep, scratch), part, sizeof(void *)), 0);

  if (routines.items[0].prefetches) emit_prefetch_start(e, scratch);
  const MlirValue index = begin_loop(e, emit(e, "arith.subi", VALUES(end, first), integer_type()), NOTHING);
  const MlirValue task = emit_advance(e, tasks, index, sizeof(dg_task));
  const MlirValue number = emit_load_integer(e, task, offsetof(dg_task, routine));
  if (routines.items[0].prefetches) emit_prefetch_window(e, sweep, task, scratch);
  EACH (each, routines) {
    begin_if(e, emit_compare(e, IS_EQUAL, number, emit_integer(e, each->number)), (type_list){0});
    emit_call(e, each->name, VALUES(frame, task, scratch), VOID);
    end_plain_region(e);
  }
  end_plain_region(e);
}

// An omp op with no clauses still needs their counts.
static MlirOperation build_openmp(emitter *e, const char *name, int clauses) {
  const MlirAttribute none = mlirDenseI32ArrayGet(ir_context(), clauses, NEW(int32_t, clauses));
  return ir_build(&e->at, (op_spec){name, .attributes = {{"operandSegmentSizes", none}}, .regions = 1});
}

// The work-sharing loop's own barrier ends each phase.
static void emit_sweep(kernel_emitter *self, routine_list routines, int first_chain, MlirValue frame) {
  emitter *e = self->e;
  const int slot = slot_index(&self->described, (dg_slot_info){DG_SLOT_SWEEP, first_chain});
  const MlirValue sweep = emit_load_pointer(e, frame, sizeof(void *) * slot * DG_FRAME_STRIDE);
  enter_region(e, build_openmp(e, "omp.parallel", 6), (type_list){0});
  const MlirValue phase = begin_loop(e, LOAD_SWEEP(e, integer, sweep, phases), NOTHING);
  const value_list bounds = VALUES(emit_integer(e, 0), LOAD_SWEEP(e, integer, sweep, parts), emit_integer(e, 1));
  enter_region(e, build_openmp(e, "omp.wsloop", 7), (type_list){0});
  const MlirOperation nest = ir_build(&e->at, (op_spec){"omp.loop_nest", bounds, .regions = 1});
  emit_tasks(e, routines, frame, sweep, phase, ir_argument(enter_region(e, nest, TYPES(integer_type())), 0));
  leave_region(e, "omp.yield", NOTHING);
  leave_region(e, NULL, NOTHING);
  end_plain_region(e);
  leave_region(e, "omp.terminator", NOTHING);
}

static void finish_reductions(kernel_emitter *self, op_list sweep, int first_chain, MlirValue plan) {
  emitter *e = self->e;
  for (int c = 0; c < sweep.count; c++)
    EACH_OP (op, ir_body(sweep.items[c])) {
      if (!is_global_reduction(op)) continue;
      const int slot = slot_index(&self->described, partials_slot(op, first_chain + c));
      emit_call(e, "dg_call_reduce", VALUES(plan, emit_integer(e, self->index), emit_integer(e, slot)), VOID);
    }
}

// Returns the name of a function of (plan, frame).
static const char *emit_sweep_function(kernel_emitter *self, op_list sweep, int first_chain) {
  emitter *e = self->e;
  const routine_list routines = emit_routines(self, sweep, first_chain);
  const char *name = format("%s.sweep%d", self->name, first_chain + 1);
  e->at.location = mlirOperationGetLocation(self->described.kernel);
  const value_list arguments = begin_function(e, name, TYPES(pointer_type(), pointer_type()), VOID, INTERNAL);
  const MlirValue frame = arguments.items[1];
  if (chain_domain(sweep.items[0]))
    emit_sweep(self, routines, first_chain, frame);
  else
    emit_call(e, routines.items[0].name, VALUES(frame, frame, frame), VOID); // uniform work has no task and no scratch
  finish_reductions(self, sweep, first_chain, arguments.items[0]);
  end_function(e, NOTHING);
  return name;
}

static MlirValue emit_argument_list(emitter *e, parameter_list parameters, const MlirValue *given) {
  const MlirValue list = emit_stack(e, (int)parameters.count);
  for (int i = 0; i < parameters.count; i++) {
    const MlirValue address = parameters.items[i].mode == MODE_VALUE ? emit_stack(e, 1) : given[i];
    if (parameters.items[i].mode == MODE_VALUE) emit_store(e, given[i], address, 0);
    emit_store(e, address, list, i * sizeof(dg_argument));
  }
  return list;
}

static void emit_entry(kernel_emitter *self, string_list sweeps) {
  emitter *e = self->e;
  const parameter_list parameters = kernel_parameters(self->described.kernel);
  type_list types = {0};
  PUSH(types, pointer_type());
  EACH (each, parameters) PUSH(types, each->mode == MODE_VALUE ? ir_type("f64") : pointer_type());
  e->at.location = mlirOperationGetLocation(self->described.kernel);
  const value_list given = begin_function(e, self->name, types, ir_type("i32"), EXPORTED);
  const MlirValue plan = given.items[0], index = emit_integer(e, self->index), frame_address = emit_stack(e, 1);
  const MlirValue arguments = emit_argument_list(e, parameters, given.items + 1);
  const MlirValue status =
      emit_call(e, "dg_call_begin", VALUES(plan, emit_address(e, DESCRIPTION_SYMBOL), index, arguments, frame_address),
                ir_type("i32"));

  const MlirValue widened = emit(e, "arith.extui", VALUES(status), integer_type());
  begin_if(e, emit_compare(e, IS_EQUAL, widened, emit_integer(e, DG_OK)), (type_list){0});
  const MlirValue frame = emit_load_pointer(e, frame_address, 0);
  EACH (name, sweeps) emit_call(e, *name, VALUES(plan, frame), VOID);
  emit_call(e, "dg_call_end", VALUES(plan, index, arguments), VOID);
  end_plain_region(e);
  end_function(e, VALUES(status));
}

void emit_kernel(emitter *e, description *module, MlirOperation kernel) {
  kernel_emitter self = {e, describe_kernel(module, kernel), (int)module->kernels.count,
                         format("%s_%s", e->machine.prefix, symbol_name(kernel))};
  const sweep_list sweeps = sweeps_of(kernel);
  string_list functions = {0};
  int first_chain = 0;
  EACH (sweep, sweeps) {
    PUSH(functions, emit_sweep_function(&self, *sweep, first_chain));
    first_chain += (int)sweep->count;
  }
  emit_entry(&self, functions);
  finish_kernel_description(&self.described, &e->machine);
}
