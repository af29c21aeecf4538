// dg_mesh_box_mpi, dg_mesh_sphere_mpi and dg_mesh_create_mpi.
#include <inttypes.h>

#include "dg_mpi.h"
#include "mpi/parts/part.h"

#define REFUSE(draft, format, ...) dg_raise(DG_ERROR_ARGUMENT, "%s: " format, (draft)->caller, ##__VA_ARGS__)

// Bricks of different boxes might even fit together.
static void check_same_box(const dg_part *part, const dg_box *own) {
  dg_box first = *own;
  dg_broadcast(part->ranks, &first, sizeof first);
  bool is_same = first.shape == own->shape;
  for (int d = 0; d < 3 && d < part->draft.dim; d++)
    is_same &= first.cells[d] == own->cells[d] && first.low[d] == own->low[d] && first.high[d] == own->high[d] &&
               first.periodic[d] == own->periodic[d];
  if (!is_same) REFUSE(&part->draft, "the box differs from rank 0's; every rank must describe the whole box");
}

static void fill_from_box(dg_part *part, const void *box) {
  dg_add_box(&part->draft, box, part->ranks->rank, part->ranks->count);
  check_same_box(part, box);
}

dg_status dg_mesh_box_mpi(MPI_Comm comm, const dg_box *box, dg_mesh **mesh) {
  return dg_build_part("dg_mesh_box_mpi", comm, fill_from_box, box, mesh);
}

static void fill_from_sphere(dg_part *part, const void *input) {
  const dg_sphere *own = input;
  dg_add_sphere(&part->draft, own, part->ranks->rank, part->ranks->count);
  dg_sphere first = *own;
  dg_broadcast(part->ranks, &first, sizeof first);
  if (first.cells != own->cells || first.order != own->order || first.radius != own->radius)
    REFUSE(&part->draft, "the sphere differs from rank 0's; every rank must describe the whole sphere");
}

dg_status dg_mesh_sphere_mpi(MPI_Comm comm, const dg_sphere *sphere, dg_mesh **mesh) {
  return dg_build_part("dg_mesh_sphere_mpi", comm, fill_from_sphere, sphere, mesh);
}

typedef struct {
  const dg_mesh_arrays *arrays;
  const int64_t *node_numbers;
} numbered_arrays;

// Elements without tags count on from those of the ranks before.
static void continue_tags(dg_part *part, const dg_mesh_arrays *arrays) {
  dg_draft *draft = &part->draft;
  const int64_t before = dg_starts_over(&part->mail, part->ranks, draft->elements.count)[part->ranks->rank];
  for (int64_t list = 0, e = 0; list < arrays->element_list_count; list++)
    for (int64_t i = 0; i < arrays->element_lists[list].count; i++, e++)
      if (!arrays->element_lists[list].tags) draft->elements.items[e].tag += before;
}

static void add_links(dg_part *part, const dg_mesh_arrays *arrays) {
  dg_draft *draft = &part->draft;
  const int count = (int)dg_reduced_over(part->ranks, DG_MAXIMUM, arrays->periodic_list_count);
  for (int i = 0; i < count; i++) {
    const dg_periodic list = i < arrays->periodic_list_count ? arrays->periodic_lists[i] : (dg_periodic){0};
    const char *name = DG_DRAFT_TEXT(draft, "periodic_lists[%d]", i);
    if (list.count < 0) REFUSE(draft, "the count of %s.pairs is %" PRId64, name, list.count);
    if (list.count && !list.pairs) REFUSE(draft, "%s.pairs is NULL, but its count is %" PRId64, name, list.count);
    DG_PUSH(&draft->scratch, draft->links, {.name = name, .pair_count = list.count, .pairs = list.pairs});
  }
}

static void fill_from_arrays(dg_part *part, const void *input) {
  const numbered_arrays *given = input;
  dg_draft *draft = &part->draft;
  dg_add_arrays(draft, given->arrays);
  if (draft->nodes.count && !given->node_numbers)
    REFUSE(draft, "node_numbers is NULL, but there are %" PRId64 " nodes", draft->nodes.count);
  draft->node_tags = given->node_numbers;
  continue_tags(part, given->arrays);
  add_links(part, given->arrays);
}

dg_status dg_mesh_create_mpi(MPI_Comm comm, const dg_mesh_arrays *arrays, const int64_t *node_numbers, dg_mesh **mesh) {
  return dg_build_part("dg_mesh_create_mpi", comm, fill_from_arrays, &(numbered_arrays){arrays, node_numbers}, mesh);
}
