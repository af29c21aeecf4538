// Prepares a kernel's frame: all of it but the arguments, which each call puts in.
#include <string.h>

#include "plan/grid_tables.h"
#include "plan/halo.h"
#include "plan/layout/product.h"
#include "plan/sharer_tables.h"
#include "plan/whereabouts.h"

void dg_kernel_schedule(dg_plan *plan, dg_kernel *kernel) {
  const dg_chain_info *chains = DG_KERNEL_ITEMS(dg_chain_info, plan, kernel, chains);
  const int chain_count = (int)kernel->info->chains.count;
  kernel->schedules = DG_NEW(&plan->arena, dg_schedule *, chain_count);
  for (int first = 0, end = 1; first < chain_count; first = end++) {
    while (end < chain_count && chains[end].is_lagged) end++;
    if (chains[first].domain != DG_NONE) plan->backend->schedule_sweep(plan, kernel, first, end - first);
  }
  for (uint32_t t = 0; t < kernel->info->temporaries.count; t++) {
    const dg_temporary_info *info = &DG_KERNEL_ITEMS(dg_temporary_info, plan, kernel, temporaries)[t];
    if (info->buffer == DG_NONE) continue;
    while (plan->buffers.count <= info->buffer) DG_PUSH(&plan->arena, plan->buffers, (dg_buffer){0});
    dg_reserve(&plan->buffers.items[info->buffer],
               dg_bytes_before(&plan->spaces[info->space], info->components, DG_SHAPE_COUNT));
  }
}

static void bind_temporary(dg_plan *plan, dg_whereabouts where, void **pointers) {
  const dg_schedule *schedule = where.schedule;
  const int slots = dg_slots_in_block(where.info);
  void **of_block = where.slots ? DG_NEW(&plan->arena, void *, schedule->block_count *slots) : NULL;
  for (int64_t b = 0; of_block && b < schedule->block_count; b++)
    for (int k = 0; k < slots; k++)
      of_block[b * slots + k] =
          dg_address_of_pack(&where, schedule->blocks[b].shape, schedule->blocks[b].first_pack, k);
  DG_EACH_SHAPE (shape, where.space->domain->shapes)
    pointers[shape] = of_block ? (void *)of_block : where.first_packs[shape];
}

// In bytes.
static int64_t offset_in_pack(const dg_whereabouts *where, dg_shape shape, int point, int component, int lane) {
  const dg_strides strides = dg_strides_in(where->space, where->info->components, shape);
  return (point * strides.point + component * strides.component + lane) * where->space->domain->real_bytes;
}

// The `offsets` of a dg_link. They depend on neither the pack nor the lane, so one table serves all the faces that meet
// in this way.
static const int32_t *matching_offsets(dg_plan *plan, const dg_whereabouts *where, dg_side other) {
  const dg_shape face_shape = dg_shapes[other.shape].faces[other.face].shape;
  const dg_matrix points =
      dg_points_of_face(&plan->scratch, face_shape, &where->space->references[other.shape]->recipe);
  const int *match = dg_match_face_points(&plan->scratch, face_shape, points, other.orientation);
  enum { LEAD = 8 }; // keeps the offsets aligned to a GPU's sectors
  const dg_table table = dg_plan_table(plan, (LEAD + points.rows) * sizeof(int32_t));
  int32_t *offsets = (int32_t *)table.draft + LEAD;
  offsets[DG_NEXT_COMPONENT] = (int32_t)offset_in_pack(where, other.shape, 0, 1, 0);
  offsets[DG_NEXT_LEVEL] =
      (int32_t)offset_in_pack(where, other.shape, dg_points_on_level(where->space, other.shape), 0, 0);
  for (int p = 0; p < points.rows; p++) offsets[p] = (int32_t)offset_in_pack(where, other.shape, match[p], 0, 0);
  return (int32_t *)dg_publish(table) + LEAD;
}

static const char *address_of_face(const dg_whereabouts *where, dg_side side) {
  const int first_point = where->space->references[side.shape]->face_start[side.face];
  return dg_address_of_pack(where, side.shape, side.pack, side.face) +
         offset_in_pack(where, side.shape, first_point, 0, side.lane);
}

// The links of the faces on a cut, or NULL if the temporary crosses none.
static const dg_link *link_cuts(dg_plan *plan, const dg_kernel *kernel, const dg_whereabouts *where, int temporary) {
  const dg_domain *domain = where->space->domain;
  if (!domain->cut_count || !dg_needs_halo(plan->module, kernel->info, temporary)) return NULL;
  const char **faces = DG_NEW(&plan->scratch, const char *, domain->cut_count);
  for (int64_t cut = 0; cut < domain->cut_count; cut++) faces[cut] = address_of_face(where, domain->cuts[cut]);
  return dg_open_halo(plan, kernel, temporary, faces);
}

static dg_link *make_links(dg_plan *plan, const dg_whereabouts *where, dg_shape shape, const dg_link *cuts) {
  const dg_domain *domain = where->space->domain;
  const dg_shape_info *info = &dg_shapes[shape];
  const int32_t *offsets[DG_SHAPE_COUNT][DG_SHAPE_COUNT][DG_MAX_ORIENTATIONS] = {0};
  const dg_table links =
      dg_plan_table(plan, sizeof(dg_link) * domain->batches[shape].packs * info->face_count * domain->lanes);
  dg_link *next = links.draft;
  for (int64_t pack = 0; pack < domain->batches[shape].packs; pack++)
    for (int face = 0; face < info->face_count; face++)
      for (int lane = 0; lane < domain->lanes; lane++) {
        const int64_t element = dg_element_in_lane(domain, shape, pack, lane);
        const dg_side other = dg_other_side(domain, element, face);
        const int32_t **own = &offsets[other.shape][info->faces[face].shape][other.orientation];
        if (!*own) *own = matching_offsets(plan, where, other);
        const dg_face *given = dg_face_of(domain->mesh, element, face);
        *next++ =
            cuts && dg_is_cut(given) ? cuts[dg_cut_number(given)] : (dg_link){address_of_face(where, other), *own};
      }
  return dg_publish(links);
}

static void *publish_face_flags(dg_plan *plan, const dg_batch *batch) {
  const dg_table table = dg_plan_table(plan, batch->packs * sizeof *batch->face_flags);
  memcpy(table.draft, batch->face_flags, table.bytes);
  return dg_publish(table);
}

static void bind_partials(dg_plan *plan, const dg_kernel *kernel, const dg_slot_info *slot, void **pointers) {
  const int width = plan->backend->layout.partial_width(slot, plan->module->lanes);
  const int64_t block_bytes = (int64_t)slot->components * width * plan->module->real_bytes;
  const int64_t bytes = kernel->schedules[slot->index]->block_count * block_bytes;
  char *partials = dg_plan_memory(plan, bytes);
  DG_EACH_SHAPE (shape, ~0U)
    pointers[shape] = partials + kernel->schedules[slot->index]->first_blocks[shape] * block_bytes;
  const int64_t index = slot - DG_KERNEL_ITEMS(dg_slot_info, plan, kernel, slots);
  kernel->partials[index] = (dg_buffer){plan->backend->mirror(&plan->arena, partials, bytes), bytes};
}

static dg_block_place *publish_block_places(dg_plan *plan, const dg_chain_info *chain, const dg_domain *factor) {
  const dg_groups groups = dg_groups_of(plan->domains, chain);
  const dg_table table = dg_plan_table(plan, groups.count * groups.size * sizeof(dg_block_place));
  dg_place_blocks(plan->domains, chain, factor, table.draft);
  return dg_publish(table);
}

static void set_for_all_shapes(void **pointers, void *pointer) {
  DG_EACH_SHAPE (shape, ~0U) pointers[shape] = pointer;
}

static void bind_slot(dg_plan *plan, dg_kernel *kernel, const dg_slot_info *slot, void **pointers) {
  switch ((dg_slot_kind)slot->kind) {
  case DG_SLOT_NULL:
  case DG_SLOT_ARGUMENT: break;
  case DG_SLOT_UNIFORMS: set_for_all_shapes(pointers, kernel->uniforms); break;
  case DG_SLOT_SWEEP: set_for_all_shapes(pointers, &kernel->schedules[slot->index]->sweep); break;
  case DG_SLOT_TEMPORARY: bind_temporary(plan, dg_locate_temporary(plan, kernel, slot->index), pointers); break;
  case DG_SLOT_LINKS: {
    const dg_whereabouts where = dg_locate_temporary(plan, kernel, slot->index);
    const dg_link *cuts = link_cuts(plan, kernel, &where, slot->index);
    DG_EACH_SHAPE (shape, where.space->domain->shapes) pointers[shape] = make_links(plan, &where, shape, cuts);
    break;
  }
  case DG_SLOT_SHARERS: dg_bind_sharers(plan, kernel, slot, pointers); break;
  case DG_SLOT_FACE_FLAGS:
    DG_EACH_SHAPE (shape, plan->domains[slot->index].shapes)
      pointers[shape] = publish_face_flags(plan, &plan->domains[slot->index].batches[shape]);
    break;
  case DG_SLOT_GEOMETRY:
    DG_EACH_SHAPE (shape, plan->spaces[slot->index].domain->shapes)
      pointers[shape] = dg_plan_geometry(plan, slot, shape);
    break;
  case DG_SLOT_PLAIN_ROWS:
    DG_EACH_SHAPE (shape, plan->spaces[slot->index].domain->shapes)
      pointers[shape] = dg_plan_plain_rows(plan, &plan->spaces[slot->index], shape);
    break;
  case DG_SLOT_FACTOR:
    pointers[DG_POINT] = publish_block_places(plan, &DG_KERNEL_ITEMS(dg_chain_info, plan, kernel, chains)[slot->index],
                                              &plan->domains[slot->detail]);
    break;
  case DG_SLOT_AXIS: pointers[DG_POINT] = dg_plan_axis(plan, &plan->domains[slot->index]); break;
  case DG_SLOT_SHIFT: pointers[DG_POINT] = dg_plan_shift(plan, kernel, slot); break;
  case DG_SLOT_PARTIALS: bind_partials(plan, kernel, slot, pointers); break;
  case DG_SLOT_CARRIES:
    pointers[DG_POINT] =
        dg_plan_memory(plan, dg_bytes_before(&plan->spaces[slot->index], slot->components, DG_SHAPE_COUNT));
    break;
  }
}

void dg_kernel_bind(dg_plan *plan, dg_kernel *kernel) {
  kernel->uniforms = DG_NEW(&plan->arena, double, kernel->info->uniform_count);
  kernel->partials = DG_NEW(&plan->arena, dg_buffer, kernel->info->slots.count);
  kernel->frame = DG_NEW(&plan->arena, void *, (size_t)kernel->info->slots.count *DG_FRAME_STRIDE);
  for (uint32_t s = 0; s < kernel->info->slots.count; s++)
    bind_slot(plan, kernel, &DG_KERNEL_ITEMS(dg_slot_info, plan, kernel, slots)[s],
              &kernel->frame[s * DG_FRAME_STRIDE]);
}
