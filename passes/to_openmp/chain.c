// A chain on one shape. Functions are named kernel.chain.step.op.shape, so that a profile reads like the report.
#include "analysis/footprint.h"
#include "analysis/planes.h"
#include "to_openmp/epilogue.h"
#include "to_openmp/product.h"

static void emit_work(step *s) {
  switch (step_kind_of(s->op)) {
  case STEP_MAP: emit_map(s); break;
  case STEP_APPLY: emit_apply(s); break;
  case STEP_SPARSE: emit_sparse(s); break;
  case STEP_SOLVE: emit_solve(s); break;
  case STEP_RECURRENCE: emit_recurrence(s); break;
  case STEP_REDUCE: emit_reduce(s); break;
  case STEP_FROM_PLAIN:
  case STEP_TO_PLAIN: emit_conversion(s); break;
  }
}

static const char *name_of_chain(const step *s) {
  return format("%s_%s.%d", s->e->machine.prefix, symbol_name(s->kernel->kernel), s->chain + 1);
}

static const char *emit_step(step s, int number) {
  emitter *e = s.e;
  const char *name = format("%s.%d.%s.%s%s", name_of_chain(&s), number + 1, ir_name(s.op) + sizeof "dg",
                            dg_shapes[s.shape].name, s.part == ONE_PLANE ? ".plane" : "");
  e->at.location = mlirOperationGetLocation(s.op);
  const value_list given =
      begin_function(e, name, TYPES(pointer_type(), pointer_type(), pointer_type(), e->integer), VOID, INTERNAL);
  s.frame = given.items[0], s.task = given.items[1], s.scratch = given.items[2], s.plane = given.items[3];
  s.reach = kind_of(s.op) == OP_MAP && map_is_owned(s.op) ? DG_OWNED_FACES : DG_ALL_FACES;
  const MlirOperation epilogue = epilogue_of(&s);
  if (step_is_streamed(epilogue.ptr ? epilogue : s.op) && kind_of(s.op) != OP_MAP)
    emit_streamed_matrices(&s, emit_work);
  else
    emit_work(&s);
  end_function(e, NOTHING);
  s.kernel->scratch_bytes[s.chain] = DG_MAX(s.kernel->scratch_bytes[s.chain], s.scratch_used);
  return name;
}

// Steps that run one after another, once for each of `planes`.
typedef struct {
  string_list functions;
  int planes;
} stretch;

typedef LIST(stretch) stretch_list;

static void emit_run(step common, op_list run, int first_number, stretch_list *stretches) {
  stretch planar = {0}, rest = {.planes = 1};
  for (int k = 0; k < run.count; k++) {
    step s = common;
    s.op = run.items[k];
    if (step_is_epilogue(s.op)) continue;
    const bool is_tiled = plane_run_number(s.op) >= 0 && s.shape == planar_shape(s.op);
    s.part = ONE_PLANE;
    if (is_tiled) PUSH(planar.functions, emit_step(s, first_number + k));
    if (is_tiled && kind_of(s.op) == OP_MAP) planar.planes = plane_count(ir_result(s.op, 0));
    s.part = is_tiled ? ACROSS_PLANES : WHOLE_STEP;
    if (!is_tiled || !is_planar_use(s.op, ir_result(s.op, 0))) PUSH(rest.functions, emit_step(s, first_number + k));
  }
  if (planar.planes) PUSH(*stretches, planar);
  PUSH(*stretches, rest);
}

const char *emit_chain(emitter *e, kernel_description *kernel, int chain, dg_shape shape, const prefetch_pace *pace) {
  const MlirOperation op = kernel->chains.items[chain];
  step common = {e, kernel, .chain = chain, packs_per_block(op, &e->machine), shape, .pace = pace};
  common.scratch_kept = DG_SCRATCH_HEADER + scratch_reals(op) * common.packs_per_block * vector_bytes(&e->machine);
  common.scratch_used = common.scratch_kept + bytes_kept_before(&common, (MlirOperation){0});
  const op_list steps = steps_of(ir_body(op));
  stretch_list stretches = {0};
  for (int first = 0; first < steps.count; first += (int)plane_run_of(steps.items[first]).count)
    emit_run(common, plane_run_of(steps.items[first]), first, &stretches);

  const char *name = format("%s.%s", name_of_chain(&common), dg_shapes[shape].name);
  const value_list given =
      begin_function(e, name, TYPES(pointer_type(), pointer_type(), pointer_type()), VOID, INTERNAL);
  EACH (each, stretches) {
    const MlirValue plane = begin_fixed_loop(e, each->planes);
    EACH (function, each->functions)
      emit_call(e, *function, VALUES(given.items[0], given.items[1], given.items[2], plane), VOID);
    end_void_region(e);
  }
  end_function(e, NOTHING);
  return name;
}
