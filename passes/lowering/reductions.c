#include "lowering/reductions.h"

#include "stacks.h"

#include <math.h>

#include "analysis/parameters.h"

static const struct {
  term_kind combine;
  double neutral;
  dg_reduction in_runtime;
} reductions[] = {[REDUCE_SUM] = {TERM_ADD, 0, DG_SUM},
                  [REDUCE_MIN] = {TERM_MIN, INFINITY, DG_MINIMUM},
                  [REDUCE_MAX] = {TERM_MAX, -INFINITY, DG_MAXIMUM}};

dg_reduction reduction_in_runtime(MlirOperation fold) { return reductions[reduce_kind_of(fold)].in_runtime; }

dg_slot_info partials_slot(MlirOperation fold, int chain) {
  const MlirValue result = ir_operand(fold, 0);
  return (dg_slot_info){DG_SLOT_PARTIALS, chain, reduction_in_runtime(fold), components_of(result),
                        uniform_index(result)};
}

dg_slot_info defect_slot(const description *module, MlirOperation fold) {
  return (dg_slot_info){DG_SLOT_GEOMETRY, space_index(module, flat_site(fold, site_of_type(type_folded_by(fold)))),
                        DG_DEFECT, .onto = space_index(module, (site){reduce_defect(fold)})};
}

MlirValue emit_neutral(emitter *e, MlirOperation fold) {
  return emit_constant(e, reductions[reduce_kind_of(fold)].neutral);
}

MlirValue emit_combine(emitter *e, MlirOperation fold, MlirValue a, MlirValue b) {
  return emit_binary(e, reductions[reduce_kind_of(fold)].combine, a, b);
}

// Long sums -----------------------------------------------------------------------------------------------------------

tally emit_tally(emitter *e, MlirOperation fold, int64_t most_terms) {
  const MlirValue neutral = emit_neutral(e, fold);
  const bool is_long = reduce_kind_of(fold) == REDUCE_SUM && most_terms > LONGEST_PLAIN_SUM;
  return (tally){neutral, is_long ? neutral : (MlirValue){0}};
}

// Without fast-math flags, since each rounding counts.
static MlirValue plus(emitter *e, MlirValue a, MlirValue b) { return emit(e, "arith.addf", VALUES(a, b), e->vector); }
static MlirValue minus(emitter *e, MlirValue a, MlirValue b) { return emit(e, "arith.subf", VALUES(a, b), e->vector); }

// Knuth's two-sum finds the addition's error, and Dekker's then moves into the total all of the carry that fits. An
// infinity is kept out of both, where it would become NaN.
static tally add_with_carry(emitter *e, tally so_far, MlirValue next) {
  const MlirValue plain = plus(e, so_far.total, next), zero = emit_constant(e, 0);
  const MlirValue sizes[] = {emit_term(e, &(term){TERM_ABS}, &plain), emit_constant(e, INFINITY)};
  const MlirValue is_infinite = emit_term(e, &(term){TERM_EQUAL, .is_truth = true}, sizes);
  const MlirValue a = emit_choice(e, is_infinite, zero, so_far.total), b = emit_choice(e, is_infinite, zero, next);
  const MlirValue sum = plus(e, a, b), of_b = minus(e, sum, a);
  const MlirValue error_in_a = minus(e, a, minus(e, sum, of_b)), error_in_b = minus(e, b, of_b);
  const MlirValue carry = plus(e, so_far.carry, plus(e, error_in_a, error_in_b)), total = plus(e, sum, carry);
  const MlirValue rest = minus(e, carry, minus(e, total, sum));
  return (tally){emit_choice(e, is_infinite, plain, total), rest};
}

static tally emit_tally_with(emitter *e, MlirOperation fold, tally so_far, MlirValue next) {
  return so_far.carry.ptr ? add_with_carry(e, so_far, next) : (tally){emit_combine(e, fold, so_far.total, next)};
}

value_list values_of_tally(tally given) {
  value_list values = {0};
  PUSH(values, given.total);
  if (given.carry.ptr) PUSH(values, given.carry);
  return values;
}

static tally tally_of_values(value_list values) {
  return (tally){values.items[0], values.count > 1 ? values.items[1] : (MlirValue){0}};
}

MlirValue end_tallying(emitter *e, MlirOperation fold, MlirValue of_turn) {
  return end_region(e, values_of_tally(emit_tally_with(e, fold, tally_of_values(carried_values(e)), of_turn))).items[0];
}

tally emit_kept_tally_with(emitter *e, MlirOperation fold, tally kept, MlirValue is_first, MlirValue next) {
  const value_list fresh = values_of_tally((tally){next, kept.carry.ptr ? emit_constant(e, 0) : kept.carry});
  begin_if(e, is_first, ir_types_of(fresh));
  begin_else(e, fresh);
  tally so_far = {emit_load_vector(e, kept.total, 0)};
  if (kept.carry.ptr) so_far.carry = emit_load_vector(e, kept.carry, 0);
  return tally_of_values(end_region(e, values_of_tally(emit_tally_with(e, fold, so_far, next))));
}

void emit_keep_tally(emitter *e, tally kept, tally given) {
  emit_store(e, given.total, kept.total, 0);
  if (kept.carry.ptr) emit_store(e, given.carry, kept.carry, 0);
}

// Loops ---------------------------------------------------------------------------------------------------------------

folding begin_folding(emitter *e, MlirOperation fold, MlirValue first, MlirValue end, int stride, int64_t most_turns) {
  const tally empty = emit_tally(e, fold, most_turns);
  if (empty.carry.ptr) {
    const MlirValue length = emit_integer(e, (int64_t)LONGEST_PLAIN_SUM * stride);
    first = begin_strided_loop(e, first, end, length, values_of_tally(empty));
    end = emit_on_integers(e, "arith.minsi", emit_add(e, first, length), end);
  }
  return (folding){fold, begin_strided_loop(e, first, end, emit_integer(e, stride), VALUES(empty.total)),
                   empty.carry.ptr};
}

MlirValue end_folding(emitter *e, folding loop, MlirValue of_turn) {
  const MlirValue of_run =
      end_region(e, VALUES(emit_combine(e, loop.fold, carried_values(e).items[0], of_turn))).items[0];
  return loop.has_runs ? end_tallying(e, loop.fold, of_run) : of_run;
}

// The weights of a defect are all zero unless their form is DG_POINTWISE, and then there is nothing to sum.
MlirValue fold_points(mapper *m, MlirOperation fold, point_share share, MlirValue component) {
  emitter *e = m->e;
  MlirValue end = emit_integer(e, share.points), weights = {0};
  if (share.is_wanted.ptr) end = emit_choice(e, share.is_wanted, end, emit_integer(e, 0));
  if (share.defect.ptr) {
    const MlirValue form = emit_load_int32(e, share.defect, offsetof(dg_pack_geometry, form));
    end = emit_choice(e, emit_compare(e, IS_EQUAL, form, emit_integer(e, DG_POINTWISE)), end, emit_integer(e, 0));
    weights = emit_load_pointer(e, share.defect, offsetof(dg_pack_geometry, values));
  }
  const folding point = begin_folding(e, fold, share.first, end, share.stride, share.points / share.stride);
  MlirValue value = map_body(m, fold, VALUES(point.index, component)).items[0];
  if (weights.ptr) {
    const MlirValue weight = emit_advance(e, weights, point.index, vector_bytes(&e->machine));
    value = emit_binary(e, TERM_MUL, value, emit_load_constant(e, e->vector, weight, 0));
  }
  return end_folding(e, point, value);
}
