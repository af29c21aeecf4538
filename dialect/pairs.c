#include "pairs.h"

#include "support/text.h"

static const char *const kinds[] = {[ALL_PAIRS] = "all", [ADJACENT_PAIRS] = "adjacent"};

static pair_kind kind_of_pairs(MlirOperation op) {
  return find_word(ir_as_string(ir_get(op, "kind")), kinds, DG_COUNT(kinds));
}

static int_list variables_of(MlirOperation op, const pairs *of) {
  const int counts[PAIR_ROLE_COUNT] = {space_of(op, of->states)->coordinate_dim, components_of(of->states),
                                       components_of(of->states), of->given.ptr ? components_of(of->given) : 0};
  int_list variables = {0};
  for (int role = 0; role < PAIR_ROLE_COUNT; role++)
    for (int c = 0; c < counts[role]; c++) PUSH(variables, c * PAIR_ROLE_COUNT + role);
  return variables;
}

MlirValue build_pairs(const builder *at, const pairs *wanted) {
  value_list operands = {0};
  PUSH(operands, wanted->states);
  PUSH(operands, wanted->metric);
  if (wanted->given.ptr) PUSH(operands, wanted->given);
  if (wanted->guard.ptr) PUSH(operands, wanted->guard);
  const MlirOperation op =
      ir_build(at, (op_spec){op_name(OP_PAIRS),
                             operands,
                             TYPES(field_type(site_of(wanted->states), (int)wanted->fluxes.count / 2)),
                             {{"kind", ir_string(kinds[wanted->kind])}, {"guarded", ir_flag(wanted->guard.ptr)}},
                             .regions = 1});
  write_body_of_variables(op, variables_of(op, wanted), wanted->fluxes);
  return ir_result(op, 0);
}

pairs read_pairs(formula *into, MlirOperation op) {
  value_list operands = ir_operands(op);
  pairs found = {kind_of_pairs(op), operands.items[0], operands.items[1]};
  if (ir_get(op, "guarded").ptr) found.guard = operands.items[--operands.count];
  if (operands.count > 2) found.given = operands.items[2];
  found.fluxes = read_body_of_variables(into, op, variables_of(op, &found));
  return found;
}

typedef struct {
  formula *terms;
  bool swaps_points, reverses_direction;
} mirror;

static const term *mirrored(void *context, const term *old, const term *rebuilt) {
  const mirror *self = context;
  if (old->kind != TERM_INPUT) return rebuilt;
  const pair_role role = role_of_variable(old);
  if (role == OF_DIRECTION) return self->reverses_direction ? term_unary(self->terms, TERM_NEG, old) : old;
  if (role == OF_ITEM || !self->swaps_points) return old;
  return pair_variable(self->terms, role == OF_FIRST ? OF_SECOND : OF_FIRST, component_of_variable(old));
}

term_list mirror_terms(formula *in, term_list terms, bool swaps_points, bool reverses_direction) {
  return rewrite_terms(in, terms, mirrored, &(mirror){in, swaps_points, reverses_direction});
}

int points_on_line(MlirOperation op) { return space_of(op, ir_result(op, 0))->recipe.order + 1; }
int lines_along_axis(MlirOperation op) { return most_points(op, site_of(ir_result(op, 0))) / points_on_line(op); }

int pairs_on_line(MlirOperation op) {
  const int points = points_on_line(op);
  return kind_of_pairs(op) == ALL_PAIRS ? points * (points - 1) / 2 : points - 1;
}
