// Evaluates a conservative flux once per face. Its maps become `owned`, and a dg.mirror fills in the other faces from
// the other side. That costs an exchange, so a flux that is cheap, or that is needed on every face anyway, is left.
#include "analysis/cost.h"
#include "analysis/naming.h"
#include "editing.h"
#include "passes.h"

// What fetching a component from the other side costs, in the units of term_cost's `issue`.
enum { COST_OF_A_GATHER = 5 };

static bool has_only_readers_in(MlirOperation map, const table *readers) {
  for (int r = 0; r < mlirOperationGetNumResults(map); r++)
    if (is_used_outside(ir_result(map, r), readers)) return false;
  return true;
}

// The maps on faces that serve this mark and nothing else.
static op_list private_maps(MlirOperation mark) {
  const op_list ops = ir_ops(mlirOperationGetBlock(mark));
  table served = {0};
  op_list maps = {0};
  *TABLE_SLOT(&served, mark) = &served;
  for (int64_t i = ops.count - 1; i >= 0; i--) {
    const MlirOperation op = ops.items[i];
    if (kind_of(op) != OP_MAP || !site_of(ir_result(op, 0)).faces || !has_only_readers_in(op, &served)) continue;
    *TABLE_SLOT(&served, op) = &served;
    PUSH(maps, op);
  }
  return maps;
}

static double cost_per_point(op_list maps) {
  double cost = 0;
  EACH (map, maps) {
    cost += cost_of_terms(all_terms(read_map(&(formula){0}, *map, NULL))).issue;
    EACH (input, ir_operands(*map))
      if (kind_of(ir_definer(*input)) == OP_NEIGHBOR) cost += COST_OF_A_GATHER * components_of(*input);
  }
  return cost;
}

static void share(MlirOperation kernel, MlirOperation mark) {
  const MlirValue flux = ir_operand(mark, 0);
  const op_list maps = private_maps(mark);
  if (cost_per_point(maps) <= 3 * COST_OF_A_GATHER * components_of(flux)) {
    kernel_note(kernel, "the conservative flux at %s is evaluated on both sides of a face: %s", describe_place(mark),
                "fetching it from the other side would save too little");
    return;
  }
  EACH (map, maps) map_set_owned(*map, true);
  const builder at = ir_before(mark);
  kernel_note(kernel, "the conservative flux at %s is evaluated once per face", describe_place(mark));
  replace_value(ir_result(mark, 0),
                build_copy(&at, build_operator(&at, OP_MIRROR, VALUES(flux), mlirValueGetType(flux))));
  ir_erase(mark);
}

static void run(MlirOperation kernel) {
  erase_dead_ops(kernel);
  EACH_OP (op, ir_body(kernel))
    if (kind_of(op) == OP_CONSERVATIVE) share(kernel, op);
  drop_conservative_marks(kernel);
}

const pass share_faces_pass = {"dg-share-faces", "Evaluate conservative fluxes once per face", .needs = MATHEMATICAL,
                               .rewrite = run};
