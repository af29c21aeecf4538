#include "analysis/guards.h"

#include "analysis/dataflow.h"
#include "pairs.h"

term_list guard_terms(formula *in, term_list terms, MlirValue flag) {
  const term *zero = term_constant(in, 0), *holds = term_binary(in, TERM_NOT_EQUAL, term_input(in, flag, 0), zero);
  term_list guarded = {0};
  EACH (each, terms) PUSH(guarded, term_select(in, holds, *each, zero));
  return guarded;
}

MlirValue guard_of_states(MlirOperation map) {
  const MlirValue none = {0};
  if (kind_of(map) != OP_MAP || mlirOperationGetNumResults(map) != 1) return none;
  const reading_list readings = readings_of(ir_result(map, 0));
  if (readings.count != 1 || kind_of(readings.items[0].step) != OP_PAIRS || is_final_value(ir_result(map, 0)))
    return none;
  const MlirValue guard = guard_of_step(readings.items[0].step);
  formula terms = {0};
  const term_list output = read_map(&terms, map, NULL).items[0];
  MlirValue flag = none;
  for (int i = 0; guard.ptr && i < mlirOperationGetNumOperands(map); i++)
    if (mlirValueEqual(inside_chain(ir_operand(map, i)), inside_chain(guard))) flag = ir_operand(map, i);
  EACH (each, output)
    if (!flag.ptr || (*each)->kind != TERM_SELECT ||
        guard_terms(&terms, (term_list){(const term **)&(*each)->operands[1], 1}, flag).items[0] != *each)
      return none;
  return flag;
}

MlirValue guard_of_step(MlirOperation step) {
  return kind_of(step) == OP_PAIRS ? read_pairs(&(formula){0}, step).guard : guard_of_states(step);
}
