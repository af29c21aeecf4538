// Where a mesh's elements, which the plan has ordered and turned, are in the caller's own arrays.
#include "plan/plan.h"

// [rotation][point], for the rotations that occur.
static const int32_t *publish_orders(dg_plan *plan, const dg_space *space, dg_shape shape) {
  const dg_domain *domain = space->domain;
  const int points = space->points[shape];
  int rotations = 1;
  for (int64_t element = 0; space->turned_points && element < domain->count; element++)
    rotations = DG_MAX(rotations, domain->rotations[element] + 1);
  const dg_table table = dg_plan_table(plan, sizeof(int32_t) * rotations * points);
  int32_t *orders = table.draft;
  for (int k = 0; k < rotations * points; k++) orders[k] = dg_kept_point(space, shape, k / points, k % points);
  return dg_publish(table);
}

dg_plain_row *dg_plan_plain_rows(dg_plan *plan, const dg_space *space, dg_shape shape) {
  const dg_domain *domain = space->domain;
  const dg_batch *batch = &domain->batches[shape];
  const int32_t *orders = publish_orders(plan, space, shape);
  const dg_table table = dg_plan_table(plan, sizeof(dg_plain_row) * batch->packs * domain->lanes);
  for (int64_t pack = 0; pack < batch->packs; pack++) {
    dg_plain_row *rows = (dg_plain_row *)table.draft + pack * domain->lanes;
    for (int lane = 0; lane < domain->lanes; lane++) {
      const int64_t element = dg_element_in_lane(domain, shape, pack, lane);
      const int rotation = space->turned_points ? domain->rotations[element] : 0;
      rows[lane] = (dg_plain_row){element, orders + rotation * space->points[shape]};
      rows[0].straight_lanes += !rotation && pack * domain->lanes + lane < batch->count;
    }
  }
  return dg_publish(table);
}
