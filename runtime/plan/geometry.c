// The tables behind dg.geometry.
#include "plan/mapping.h"
#include "plan/metrics.h"
#include "plan/pages.h"
#include "plan/plan.h"

// The values of one element in a given form, and what is needed to work them out.
typedef struct {
  const dg_space *space;
  dg_geometry_kind kind;
  dg_shape shape;
  dg_metrics *metrics;
  dg_mapping *mapping;
  double per_face[DG_MAX_FACES];
} source;

static dg_geometry_form form_of_pack(const source *from, int64_t pack) {
  if (from->kind == DG_SIDE || from->kind == DG_BOUNDARY) return DG_CONSTANT;
  if (from->kind == DG_COORDS) return DG_POINTWISE;
  dg_geometry_form form = DG_CONSTANT;
  for (int lane = 0; lane < from->space->domain->lanes; lane++) {
    const dg_geometry_form own =
        dg_metric_form(from->metrics, dg_element_in_lane(from->space->domain, from->shape, pack, lane));
    form = DG_MAX(form, own);
  }
  return form == DG_MULTILINEAR && from->kind == DG_STORED_METRIC ? DG_POINTWISE : form;
}

static int size_of_form(const source *from, dg_geometry_form form) {
  if (from->metrics) return dg_metric_size(from->metrics, form);
  const dg_shape_info *info = &dg_shapes[from->shape];
  return from->mapping ? from->space->points[from->shape] * info->dim : info->face_count;
}

// The side with the earlier element in the mesh is +1, and so is a boundary.
static double side_of(const dg_face *face, int64_t element, int index) {
  if (face->neighbor == DG_NO_ELEMENT) return 1;
  return (face->neighbor != element ? element < face->neighbor : index < face->face) ? 1 : -1;
}

static const double *values_of(source *from, int64_t element, dg_geometry_form form) {
  const dg_domain *domain = from->space->domain;
  if (from->metrics) return dg_metric_values(from->metrics, element, form);
  if (from->mapping) return dg_map_coords(from->mapping, domain->mesh, element).entries;
  for (int f = 0; f < dg_shapes[from->shape].face_count; f++) {
    const dg_face *face = dg_face_of(domain->mesh, element, f);
    const int kind = face->neighbor == DG_NO_ELEMENT ? domain->kinds[face->group] : 0;
    from->per_face[f] = from->kind == DG_SIDE ? side_of(face, element, f) : kind;
  }
  return from->per_face;
}

static dg_pack_geometry *make_table(dg_plan *plan, source *from) {
  const dg_domain *domain = from->space->domain;
  const int64_t packs = domain->batches[from->shape].packs, vector_bytes = domain->lanes * domain->real_bytes;
  dg_pack_geometry *table = DG_NEW(&plan->arena, dg_pack_geometry, packs);
  size_t bytes = 0;
  for (int64_t pack = 0; pack < packs; pack++) {
    table[pack].form = form_of_pack(from, pack);
    bytes += size_of_form(from, table[pack].form) * vector_bytes;
  }
  char *next = dg_plan_pages(plan, bytes);
  dg_pages_spread(next, bytes);
  for (int64_t pack = 0; pack < packs; pack++) {
    const int size = size_of_form(from, table[pack].form);
    for (int lane = 0; lane < domain->lanes; lane++) {
      const double *values = values_of(from, dg_element_in_lane(domain, from->shape, pack, lane), table[pack].form);
      for (int i = 0; i < size; i++) dg_put_real(next, domain->real_bytes, i * domain->lanes + lane, values[i]);
    }
    table[pack].values = next;
    table[pack].bytes = (int32_t)(size * vector_bytes);
    next += size * vector_bytes;
  }
  return table;
}

dg_pack_geometry *dg_plan_geometry(dg_plan *plan, int space, dg_geometry_kind kind, dg_shape shape) {
  dg_pack_geometry **table = &plan->geometry[space][kind][shape];
  if (*table) return *table;
  source from = {&plan->spaces[space], kind, shape};
  if (kind == DG_COORDS)
    from.mapping = dg_mapping_create(&plan->scratch, shape, dg_points_of(&plan->scratch, from.space, shape));
  if (kind == DG_METRIC || kind == DG_STORED_METRIC)
    from.metrics = dg_metrics_create(&plan->scratch, from.space, shape);
  return *table = make_table(plan, &from);
}
