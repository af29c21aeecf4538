#include "to_openmp/nest.h"

#include <assert.h>

#include "analysis/level_runs.h"
#include "analysis/planes.h"
#include "to_openmp/product.h"

MlirValue emit_slot(nest *n, dg_slot_info slot) {
  const int index = slot_index(n->kernel, slot);
  if (!n->is_unfetched) add_use(n->kernel, (dg_use_info){n->chain, index, n->reach});
  return emit_load_pointer(n->e, n->frame, sizeof(void *) * (index * DG_FRAME_STRIDE + n->shape));
}

per_pack emit_pack_table(nest *n, dg_slot_info slot, int64_t pack_bytes) {
  return (per_pack){emit_advance(n->e, emit_slot(n, slot), EMIT_TASK(n, first_pack), pack_bytes), pack_bytes};
}

static per_pack emit_all_levels(nest *n, MlirValue value, int levels) {
  if (is_spread(value)) return emit_spread(n, value);
  if (kind_of(ir_definer(value)) == OP_AXIS) return emit_cells_along(n, ir_definer(value));
  if (kind_of(ir_definer(value)) == OP_SHIFT) return emit_shift(n, ir_definer(value));
  emitter *e = n->e;
  const storage place = storage_of(value);
  const int64_t unit = vector_bytes(&e->machine);
  const int64_t pack_bytes = unit * point_count(n->op, site_of(value), n->shape) * components_of(value) * levels;
  const dg_slot_info temporary = {DG_SLOT_TEMPORARY, temporary_index(n->kernel, value)};
  switch (place.kind) {
  case STORAGE_PARAM: return emit_pack_table(n, (dg_slot_info){DG_SLOT_ARGUMENT, (int32_t)place.index}, pack_bytes);
  case STORAGE_WORK: return (per_pack){emit_work_space(n, (int64_t)form_of(value).points * components_of(value))};
  case STORAGE_MEMORY: return emit_pack_table(n, temporary, pack_bytes);
  case STORAGE_POOL: {
    const dg_temporary_info *info = &n->kernel->temporaries.items[temporary.index];
    const MlirValue slots = emit_advance(e, emit_slot(n, temporary), EMIT_TASK(n, block),
                                         dg_slots_in_block(info) * (int64_t)sizeof(void *));
    return (per_pack){info->is_by_faces ? slots : emit_load_pointer(e, slots, 0), pack_bytes, info->is_by_faces};
  }
  default: assert(place.kind == STORAGE_SCRATCH);
  }
  const MlirValue start = emit_offset(e, n->scratch, DG_SCRATCH_HEADER + place.index * unit * n->packs_per_block);
  if (!n->plane.ptr || height_of(value) || !is_one_plane(value)) return (per_pack){start, pack_bytes};
  // Shifted, so that the current plane's points land on the one plane that there is.
  const int64_t plane_bytes = pack_bytes / plane_count(value);
  return (per_pack){emit_advance(e, start, n->plane, -plane_bytes), plane_bytes};
}

per_pack emit_stored_value(nest *n, MlirValue value) {
  const int levels = levels_stored(value);
  per_pack found = emit_all_levels(n, value, levels);
  if (levels > 1 && n->plane.ptr) found.first = emit_advance(n->e, found.first, n->plane, found.pack_bytes / levels);
  return found;
}

MlirValue emit_pack_entry(nest *n, per_pack of, MlirValue pack) {
  return emit_advance(n->e, of.first, pack, of.pack_bytes);
}

MlirValue emit_start_for_face(nest *n, per_pack of, MlirValue entry, MlirValue face) {
  return of.is_by_faces ? emit_load_pointer(n->e, emit_advance(n->e, entry, face, sizeof(void *)), 0) : entry;
}

MlirValue emit_face_flags(nest *n, MlirValue pack) {
  const dg_slot_info slot = {DG_SLOT_FACE_FLAGS, domain_index(n->kernel->module, chain_domain(n->op))};
  return emit_load_int32(n->e, emit_pack_entry(n, emit_pack_table(n, slot, sizeof(int32_t)), pack), 0);
}

MlirValue emit_face_flag(emitter *e, MlirValue flags, MlirValue face, int bits) {
  const MlirValue bit = emit_on_integers(e, "arith.shli", emit_integer(e, 1 << bits), face);
  return emit_compare(e, IS_NOT_EQUAL, emit_on_integers(e, "arith.andi", flags, bit), emit_integer(e, 0));
}

MlirValue emit_work_space(nest *n, int64_t vectors) {
  const MlirValue start = emit_offset(n->e, n->scratch, n->scratch_used);
  n->scratch_used += vectors * vector_bytes(&n->e->machine);
  return start;
}

MlirValue emit_pack_count(nest *n) { return n->packs_per_block == 1 ? emit_integer(n->e, 1) : EMIT_TASK(n, packs); }
MlirValue begin_packs(nest *n) { return begin_loop(n->e, emit_pack_count(n), NOTHING); }
