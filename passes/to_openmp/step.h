// Emits one step for one shape, as a function of (frame, task, scratch, plane) that runs over the packs of a block.
#pragma once

#include "lowering/description.h"
#include "lowering/emit.h"

// A step that goes plane by plane is two functions: one for a plane, and one for the passes that cross them.
typedef enum { WHOLE_STEP, ONE_PLANE, ACROSS_PLANES } step_part;

typedef struct prefetch_pace prefetch_pace;

typedef struct {
  emitter *e;
  kernel_description *kernel;
  MlirOperation op;
  int chain, packs_per_block;
  dg_shape shape;
  step_part part;
  MlirValue frame, task, scratch, plane;
  bool is_unfetched; // the slots that it asks for are not to be prefetched
  bool is_streaming; // in the code being emitted, its result goes past the cache
  dg_reach reach;    // the faces on which it touches the slots that it asks for
  const prefetch_pace *pace;
  // In bytes. Past the chain's values lies what its collapses keep, and past that the step's own work space.
  int64_t scratch_kept, scratch_used;
} step;

// The frame's pointer for a slot and the step's shape.
MlirValue emit_slot(step *s, dg_slot_info slot);

#define EMIT_TASK(s, member) emit_load_integer((s)->e, (s)->task, offsetof(dg_task, member))

// Something with an entry for each pack of the block.
typedef struct {
  MlirValue first;
  int64_t pack_bytes;
  bool is_by_faces; // then the one entry is a pointer for each face
} per_pack;

per_pack emit_stored_value(step *s, MlirValue value);
per_pack emit_pack_table(step *s, dg_slot_info slot, int64_t pack_bytes);
MlirValue emit_pack_entry(step *s, per_pack of, MlirValue pack);
// What to add a point's usual offset to, for the points of one face.
MlirValue emit_start_for_face(step *s, per_pack of, MlirValue entry, MlirValue face);

// A pack's DG_BOUNDARY_BITS and DG_MIRRORED_BITS, and whether a face has its bit among them.
MlirValue emit_face_flags(step *s, MlirValue pack);
MlirValue emit_face_flag(emitter *e, MlirValue flags, MlirValue face, int bits);

// Whether so many bytes in each of the thread's packs are too few to stream.
MlirValue emit_fits_in_cache(step *s, int64_t pack_bytes);

// For a dg.apply or dg.sparse: emits it with and without `is_streaming`.
void emit_streamed_matrices(step *s, void (*emit_matrices)(step *s));

// As emit_stored_value, but a result that is streamed is not prefetched.
per_pack emit_stored_result(step *s, MlirValue result);

// Space that no other part of this step uses.
MlirValue emit_work_space(step *s, int64_t vectors);

void emit_prefetch(emitter *e, MlirValue pointer, int64_t offset); // into the second cache

// A loop over the packs of the block.
MlirValue begin_packs(step *s, value_list carried);

// True in the lanes of a pack that hold items of their own.
MlirValue emit_real_lanes(step *s, MlirValue pack);

// In a loop body that takes this much `work`, as term_cost counts `issue`.
void emit_prefetches(step *s, double work);

// Emits the steps of a chain, and a function of (frame, task, scratch) that runs them. Returns its name.
const char *emit_chain(emitter *e, kernel_description *kernel, int chain, dg_shape shape, const prefetch_pace *pace);

void emit_map(step *s);
void emit_apply(step *s);
void emit_sparse(step *s);
void emit_solve(step *s);
void emit_reduce(step *s);
void emit_recurrence(step *s);
void emit_conversion(step *s);
