// A divergence reads the metric before its matrices, and 1/J after them. On quads and hexes the metric may have to be
// recomputed each time, so the first map keeps 1/J for the second. That costs a CPU less.
#include "analysis/dataflow.h"
#include "editing.h"
#include "passes.h"

// The map that reads `metric` and feeds matrices which `reader` reads; or null.
static MlirOperation earlier_reader(MlirOperation reader, MlirValue metric) {
  EACH (each, readings_by(reader)) {
    if (kind_of(ir_definer(each->value)) != OP_APPLY) continue;
    const MlirOperation map = ir_definer(ir_operand(ir_definer(each->value), 0));
    if (kind_of(map) == OP_MAP && ir_find_value(ir_operands(map), metric) >= 0) return map;
  }
  return (MlirOperation){0};
}

static MlirValue tensor_metric_in(MlirOperation map) {
  EACH (input, ir_operands(map))
    if (is_geometry_of(ir_definer(*input), GEOMETRY_METRIC) && !site_of(*input).faces &&
        space_of(map, *input)->shapes & (1U << DG_QUAD | 1U << DG_HEX))
      return *input;
  return (MlirValue){0};
}

static void try_keeping(MlirOperation reader) {
  const MlirValue metric = tensor_metric_in(reader);
  const MlirOperation keeper = metric.ptr ? earlier_reader(reader, metric) : (MlirOperation){0};
  if (!keeper.ptr) return;
  formula terms = {0};
  const term *inverse_jacobian = term_input(&terms, metric, components_of(metric) - 1);
  EACH (each, terms_in_order(all_terms(read_map(&terms, reader, NULL))))
    if (mlirValueEqual((*each)->field, metric) && *each != inverse_jacobian) return;

  output_list outputs = read_map(&terms, keeper, NULL);
  PUSH(outputs, (term_list){&inverse_jacobian, 1});
  const MlirValue kept = ir_result(rebuild_map(keeper, outputs), (int)outputs.count - 1);
  set_name(kept, "1/J");
  term_list stand_ins = term_inputs(&terms, metric);
  stand_ins.items[stand_ins.count - 1] = term_input(&terms, kept, 0);
  bindings bound = {0};
  bind_field(&bound, metric, stand_ins);
  rebuild_map(reader, read_map(&terms, reader, &bound));
}

const pass keep_jacobians_pass = {"dg-keep-jacobians", "Keep 1/J from before a divergence's matrices until after them",
                                  .needs = EXPANDED, .on = OP_MAP, .rewrite = try_keeping};
