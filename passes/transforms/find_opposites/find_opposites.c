// Leaves a dg.conservative only on a flux that has been found opposite on the two sides of a face, and warns of each
// other. With `unmarked`, it also adds one to any such flux that `div` or `lift` takes.
#include "analysis/naming.h"
#include "editing.h"
#include "passes.h"
#include "transforms/find_opposites/opposites.h"

static verdict judge(const two_sides *flux) {
  return cancel_identically(flux) ? (verdict){OPPOSITE} : sample_two_sides(flux);
}

static void warn(MlirOperation mark, verdict found) {
  const char *where = describe_location(found.culprit && found.culprit->location.ptr ? found.culprit->location
                                                                                     : mlirOperationGetLocation(mark));
  const char *result = "so each side computes its own";
  if (found.answer == NOT_OPPOSITE)
    ir_warning(mark, "this flux is not conservative: it is not opposite on the two sides of a face, %s", result);
  else if (found.answer == NOT_OPPOSITE_AT_TIE)
    ir_warning(mark, "this flux is not conservative where the comparison at %s is a tie, %s; side(...) breaks a tie",
               where, result);
  else
    ir_warning(mark, "cannot confirm that this flux is conservative, %s: no trial showed all that %s can give", result,
               where);
}

static void check_mark(MlirOperation kernel, MlirOperation mark) {
  const MlirValue flux = ir_operand(mark, 0);
  const two_sides anywhere = read_two_sides(flux, false);
  verdict found = judge(&anywhere);
  if (found.answer == OPPOSITE) return;
  if (anywhere.reads_position) found = judge((two_sides[]){read_two_sides(flux, true)});
  if (found.answer == OPPOSITE)
    kernel_note(kernel, "the conservative flux at %s is evaluated on both sides of a face: %s", describe_place(mark),
                "it depends on the position, which jumps across a periodic side");
  else
    warn(mark, found);
  replace_value(ir_result(mark, 0), flux);
  ir_erase(mark);
}

// `settled` has what has been judged already, and what is made of that.
static void mark_if_opposite(MlirOperation user, int operand, const table *settled) {
  const MlirValue flux = ir_operand(user, operand);
  if (kind_of(ir_definer(flux)) != OP_MAP || TABLE_FIND(settled, flux)) return;
  if (judge((two_sides[]){read_two_sides(flux, false)}).answer != OPPOSITE) return;
  const builder at = ir_before(user);
  const MlirValue marked = build_operator(&at, OP_CONSERVATIVE, VALUES(flux), mlirValueGetType(flux));
  mlirOperationSetOperand(user, operand, marked);
}

static void note_if_settled(MlirOperation op, table *settled) {
  const value_list operands = ir_operands(op), results = ir_results(op);
  bool is_settled = kind_of(op) == OP_CONSERVATIVE;
  EACH (operand, operands) is_settled |= site_of(*operand).faces && TABLE_FIND(settled, *operand);
  EACH (result, results)
    if (is_settled) *TABLE_SLOT(settled, *result) = settled;
}

static bool run(MlirOperation kernel, bool unmarked) {
  erase_dead_ops(kernel);
  EACH_OP (op, ir_body(kernel))
    if (kind_of(op) == OP_CONSERVATIVE) check_mark(kernel, op);
  table settled = {0};
  EACH_OP (op, ir_body(kernel)) {
    const bool takes_flux = kind_of(op) == OP_LIFT || (kind_of(op) == OP_DIV && common_of(op).ptr);
    if (unmarked && takes_flux) mark_if_opposite(op, kind_of(op) == OP_DIV, &settled);
    note_if_settled(op, &settled);
  }
  return true;
}

const pass find_opposites_pass = {"dg-find-opposites", "Find the fluxes that are opposite across a face", "unmarked",
                                  .needs = MATHEMATICAL, .run_on_kernel = run};
