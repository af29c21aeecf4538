// Lists, for each thread, the memory that its tasks will miss in cache, in the order they need it. Generated code
// fetches it a little at a time while it works on the tasks before. A simple model of the cache leaves out what will
// still be there. The same share of the cache is left for what has been fetched ahead.
#include <string.h>

#include "host/host.h"

// A chunk is taken to stay in cache until as many others have missed as the cache holds.
typedef struct {
  uint64_t chunk;
  int64_t misses_before;
} last_use;

enum { REMEMBERED = 1 << 16 }; // so many more than a cache holds that few collide

typedef struct {
  dg_plan *plan;
  const dg_kernel *kernel;
  const dg_domain *domain;
  int64_t cache_size;
  last_use *uses;   // by a hash of the chunk
  int64_t misses;   // a clock
  uint64_t *chunks; // NULL while they are only counted
  int64_t count;
} lister;

// `base` is an index into the frame, or 0 if `start` is an address.
static void touch(lister *self, uint64_t base, uintptr_t start, int64_t bytes) {
  const uintptr_t first = base ? start : start / DG_CHUNK_BYTES * DG_CHUNK_BYTES;
  for (uintptr_t at = first; at < start + bytes; at += DG_CHUNK_BYTES) {
    const uint64_t chunk = at << DG_CHUNK_BASE_BITS | base;
    last_use *last = &self->uses[(chunk * 0x9e3779b97f4a7c15 >> 32) % REMEMBERED];
    const bool is_cached = last->chunk == chunk && self->misses - last->misses_before < self->cache_size;
    *last = (last_use){chunk, self->misses};
    if (is_cached) continue;
    self->misses++;
    if (self->chunks) self->chunks[self->count] = chunk;
    self->count++;
  }
}

typedef struct {
  const dg_task *task;
  dg_shape shape;
  dg_reach reach;
  int64_t pack;
} visit;

static bool reaches(const lister *self, const visit *at, int face) {
  const bool is_mirrored = self->domain->batches[at->shape].face_flags[at->pack] >> (DG_MIRRORED_BITS + face) & 1;
  return at->reach & (is_mirrored ? DG_MIRRORED_FACES : DG_OWNED_FACES);
}

static int64_t face_offset(const dg_space *space, int components, dg_shape shape, int face) {
  return dg_pack_bytes(space, components, shape) / space->points[shape] * space->references[shape]->face_start[face];
}

static void touch_face(lister *self, const visit *at, const dg_space *space, int components, uint64_t base,
                       uintptr_t pack, int face) {
  const int64_t start = face_offset(space, components, at->shape, face);
  if (reaches(self, at, face))
    touch(self, base, pack + start, face_offset(space, components, at->shape, face + 1) - start);
}

static void touch_field(lister *self, const visit *at, const dg_space *space, int components, uint64_t base,
                        uintptr_t pack) {
  if (space->site != DG_AT_FACES) touch(self, base, pack, dg_pack_bytes(space, components, at->shape));
  for (int face = 0; space->site == DG_AT_FACES && face < dg_shapes[at->shape].face_count; face++)
    touch_face(self, at, space, components, base, pack, face);
}

static void touch_temporary(lister *self, const visit *at, const dg_temporary_info *info, const void *pointer) {
  const dg_space *space = &self->plan->spaces[info->space];
  const int64_t pack_bytes = dg_pack_bytes(space, info->components, at->shape);
  if (info->buffer != DG_NONE) {
    touch_field(self, at, space, info->components, 0, (uintptr_t)pointer + at->pack * pack_bytes);
    return;
  }
  char *const *slots = (char *const *)pointer + at->task->block * dg_slots_in_block(info);
  touch(self, 0, (uintptr_t)slots, dg_slots_in_block(info) * (int64_t)sizeof *slots);
  if (!info->is_by_faces)
    touch_field(self, at, space, info->components, 0,
                (uintptr_t)slots[0] + (at->pack - at->task->first_pack) * pack_bytes);
  for (int face = 0; info->is_by_faces && face < dg_shapes[at->shape].face_count; face++)
    touch_face(self, at, space, info->components, 0, (uintptr_t)slots[face], face);
}

static void touch_neighbours(lister *self, const visit *at, const dg_temporary_info *info, const dg_link *links) {
  const dg_space *space = &self->plan->spaces[info->space];
  const int lanes = self->domain->lanes, faces = dg_shapes[at->shape].face_count;
  for (int face = 0; face < faces; face++) {
    if (!reaches(self, at, face)) continue;
    const dg_link *own = &links[(at->pack * faces + face) * lanes];
    const int64_t bytes = face_offset(space, info->components, at->shape, face + 1) -
                          face_offset(space, info->components, at->shape, face);
    touch(self, 0, (uintptr_t)own, lanes * (int64_t)sizeof *own);
    for (int lane = 0; lane < lanes; lane++)
      touch(self, 0, (uintptr_t)own[lane].values, bytes - lanes * self->domain->real_bytes + 1);
  }
}

// Along the last axis, all but one of the cells are the block's own.
static void touch_shifted(lister *self, const visit *at, const dg_slot_info *slot, const dg_temporary_info *info,
                          char *const *table) {
  const int64_t pack_bytes = dg_pack_bytes(&self->plan->spaces[info->space], info->components, at->shape);
  if (slot->detail / 2 < self->domain->factor_count - 1)
    touch(self, 0, (uintptr_t)table[at->task->block] + (at->pack - at->task->first_pack) * pack_bytes, pack_bytes);
}

static void touch_slot(lister *self, const visit *at, int index) {
  const dg_plan *plan = self->plan;
  const dg_slot_info *slot = &DG_KERNEL_ITEMS(dg_slot_info, plan, self->kernel, slots)[index];
  const dg_temporary_info *temporaries = DG_KERNEL_ITEMS(dg_temporary_info, plan, self->kernel, temporaries);
  const int base = index * DG_FRAME_STRIDE + at->shape;
  const void *pointer = self->kernel->frame[base];
  if (slot->kind == DG_SLOT_ARGUMENT && base < 1 << DG_CHUNK_BASE_BITS) {
    const dg_parameter_info *info = &DG_KERNEL_ITEMS(dg_parameter_info, plan, self->kernel, parameters)[slot->index];
    const dg_space *space = &plan->spaces[info->space];
    if (info->is_plain && space->mesh) return; // its rows are not in the order of the packs
    touch_field(self, at, space, info->components, base, at->pack * dg_pack_bytes(space, info->components, at->shape));
  } else if (slot->kind == DG_SLOT_TEMPORARY) {
    touch_temporary(self, at, &temporaries[slot->index], pointer);
  } else if (slot->kind == DG_SLOT_LINKS) {
    touch_neighbours(self, at, &temporaries[slot->index], pointer);
  } else if (slot->kind == DG_SLOT_SHARERS) {
    const dg_pack_sharers *sharers = (const dg_pack_sharers *)pointer + at->pack;
    touch(self, 0, (uintptr_t)sharers, sizeof *sharers);
    touch(self, 0, (uintptr_t)sharers->values, sharers->bytes);
  } else if (slot->kind == DG_SLOT_SHIFT) {
    touch_shifted(self, at, slot, &temporaries[slot->index], pointer);
  } else if (slot->kind == DG_SLOT_GEOMETRY) {
    const dg_pack_geometry *geometry = (const dg_pack_geometry *)pointer + at->pack;
    touch(self, 0, (uintptr_t)geometry, sizeof *geometry);
    touch(self, 0, (uintptr_t)geometry->values, geometry->bytes);
  } else if (slot->kind == DG_SLOT_FACE_FLAGS) {
    touch(self, 0, (uintptr_t)((const int32_t *)pointer + at->pack), sizeof(int32_t));
  }
}

static void list_chunks(lister *self, dg_schedule *schedule) {
  const dg_sweep *sweep = &schedule->sweep;
  const dg_use_info *uses = DG_KERNEL_ITEMS(dg_use_info, self->plan, self->kernel, uses);
  self->count = 0;
  for (int64_t run = 0; run < sweep->rounds * sweep->parts; run++) {
    self->misses += self->cache_size; // another thread, or much later
    for (dg_task *task = sweep->tasks + sweep->starts[run]; task < sweep->tasks + sweep->starts[run + 1]; task++) {
      touch(self, 0, (uintptr_t)task, sizeof *task);
      for (const dg_use_info *use = uses; use < uses + self->kernel->info->uses.count; use++)
        for (int64_t p = 0; use->chain == task->routine / DG_FRAME_STRIDE && p < task->packs; p++)
          touch_slot(self, &(visit){task, task->routine % DG_FRAME_STRIDE, use->reach, task->first_pack + p},
                     use->slot);
      task->next_chunk = self->count;
    }
  }
}

void dg_plan_prefetches(dg_plan *plan, const dg_kernel *kernel, int chain) {
  const dg_chain_info *info = &DG_KERNEL_ITEMS(dg_chain_info, plan, kernel, chains)[chain];
  dg_schedule *schedule = kernel->schedules[chain];
  lister self = {plan, kernel, &plan->domains[info->domain],
                 .cache_size = DG_MAX(info->cache_bytes / DG_CHUNK_BYTES, 1)};
  self.uses = DG_NEW(&plan->scratch, last_use, REMEMBERED);
  list_chunks(&self, schedule);
  schedule->sweep.chunks = self.chunks =
      dg_plan_memory(plan, (self.count + 2 * (int64_t)DG_MOST_CHUNKS_AT_ONCE) * sizeof *self.chunks);
  list_chunks(&self, schedule);
  const dg_sweep *sweep = &schedule->sweep;
  for (int64_t run = 0; run < sweep->rounds * sweep->parts; run++)
    for (int64_t t = sweep->starts[run], end = sweep->starts[run + 1]; t < end; t++)
      sweep->tasks[t].end_chunk =
          DG_MIN(sweep->tasks[t].next_chunk + self.cache_size, sweep->tasks[end - 1].next_chunk);
}
