#include "to_openmp/folding.h"

folding begin_folding(step *s, MlirValue count, int64_t most_turns, MlirValue first) {
  emitter *e = s->e;
  const tally empty = emit_tally(e, s->op, most_turns);
  if (!empty.carry.ptr) return (folding){begin_loop(e, count, VALUES(first))};
  const MlirValue length = emit_integer(e, LONGEST_PLAIN_SUM), zero = emit_integer(e, 0);
  const MlirValue start = begin_strided_loop(e, zero, count, length, VALUES(first, empty.carry));
  const MlirValue end = emit_on_integers(e, "arith.minsi", emit_add(e, start, length), count);
  const MlirValue is_first_run = emit_compare(e, IS_EQUAL, start, zero);
  const MlirValue initial = emit_choice(e, is_first_run, first, empty.total);
  return (folding){begin_strided_loop(e, start, end, emit_integer(e, 1), VALUES(initial)), is_first_run};
}

MlirValue end_folding(step *s, folding loop, MlirValue of_turn) {
  emitter *e = s->e;
  const MlirValue of_run = end_region(e, VALUES(emit_combine(e, s->op, carried_values(e).items[0], of_turn))).items[0];
  if (!loop.is_first_run.ptr) return of_run;
  const tally earlier = tally_of_values(carried_values(e));
  begin_if(e, loop.is_first_run, TYPES(e->vector, e->vector));
  begin_else(e, VALUES(of_run, earlier.carry));
  const value_list so_far = end_region(e, values_of_tally(emit_tally_with(e, s->op, earlier, of_run)));
  return end_region(e, so_far).items[0];
}
