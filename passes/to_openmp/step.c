#include "to_openmp/step.h"

#include <assert.h>

#include "analysis/planes.h"
#include "to_openmp/product.h"

MlirValue emit_slot(step *s, dg_slot_info slot) {
  const int index = slot_index(s->kernel, slot);
  if (!s->is_unfetched) add_use(s->kernel, (dg_use_info){s->chain, index, s->reach});
  return emit_load_pointer(s->e, s->frame, sizeof(void *) * (index * DG_FRAME_STRIDE + s->shape));
}

per_pack emit_pack_table(step *s, dg_slot_info slot, int64_t pack_bytes) {
  return (per_pack){emit_advance(s->e, emit_slot(s, slot), EMIT_TASK(s, first_pack), pack_bytes), pack_bytes};
}

per_pack emit_stored_value(step *s, MlirValue value) {
  if (is_spread(value)) return emit_spread(s, value);
  emitter *e = s->e;
  const storage place = storage_of(value);
  const int64_t unit = vector_bytes(&e->machine);
  const int64_t pack_bytes = unit * point_count(s->op, site_of(value), s->shape) * components_of(value);
  const dg_slot_info temporary = {DG_SLOT_TEMPORARY, temporary_index(s->kernel, value)};
  switch (place.kind) {
  case STORAGE_PARAM: return emit_pack_table(s, (dg_slot_info){DG_SLOT_ARGUMENT, (int32_t)place.index}, pack_bytes);
  case STORAGE_MEMORY: return emit_pack_table(s, temporary, pack_bytes);
  case STORAGE_POOL: {
    const dg_temporary_info *info = &s->kernel->temporaries.items[temporary.index];
    const MlirValue slots = emit_advance(e, emit_slot(s, temporary), EMIT_TASK(s, block),
                                         dg_slots_in_block(info) * (int64_t)sizeof(void *));
    return (per_pack){info->is_by_faces ? slots : emit_load_pointer(e, slots, 0), pack_bytes, info->is_by_faces};
  }
  default: assert(place.kind == STORAGE_SCRATCH);
  }
  const MlirValue start = emit_offset(e, s->scratch, DG_SCRATCH_HEADER + place.index * unit * s->packs_per_block);
  if (s->part != ONE_PLANE || !is_one_plane(value)) return (per_pack){start, pack_bytes};
  // Shifted, so that the current plane's points land on the one plane that there is.
  const int64_t plane_bytes = pack_bytes / plane_count(value);
  return (per_pack){emit_advance(e, start, s->plane, -plane_bytes), plane_bytes};
}

MlirValue emit_pack_entry(step *s, per_pack of, MlirValue pack) {
  return emit_advance(s->e, of.first, pack, of.pack_bytes);
}

MlirValue emit_start_for_face(step *s, per_pack of, MlirValue entry, MlirValue face) {
  return of.is_by_faces ? emit_load_pointer(s->e, emit_advance(s->e, entry, face, sizeof(void *)), 0) : entry;
}

MlirValue emit_face_flags(step *s, MlirValue pack) {
  const dg_slot_info slot = {DG_SLOT_FACE_FLAGS, domain_index(s->kernel->module, domain_of(s->op))};
  return emit_load_int32(s->e, emit_pack_entry(s, emit_pack_table(s, slot, sizeof(int32_t)), pack), 0);
}

MlirValue emit_face_flag(emitter *e, MlirValue flags, MlirValue face, int bits) {
  const MlirValue bit = emit_on_integers(e, "arith.shli", emit_integer(e, 1 << bits), face);
  return emit_compare(e, IS_NOT_EQUAL, emit_on_integers(e, "arith.andi", flags, bit), emit_integer(e, 0));
}

MlirValue emit_work_space(step *s, int64_t vectors) {
  const MlirValue start = emit_offset(s->e, s->scratch, s->scratch_used);
  s->scratch_used += vectors * vector_bytes(&s->e->machine);
  return start;
}

MlirValue begin_packs(step *s, value_list carried) {
  return begin_loop(s->e, s->packs_per_block == 1 ? emit_integer(s->e, 1) : EMIT_TASK(s, packs), carried);
}
