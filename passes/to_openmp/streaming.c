// Steps whose results may go past the cache (--dg-stream-results).
#include "analysis/parameters.h"
#include "to_openmp/step.h"

// What fits in a core's share of the last cache should stay there, for the next kernel to read.
MlirValue emit_fits_in_cache(step *s, int64_t pack_bytes) {
  enum { SHARE_OF_LAST_CACHE = 4 << 20 };
  const MlirValue most = emit_integer(s->e, SHARE_OF_LAST_CACHE / pack_bytes);
  return emit_compare(s->e, IS_LESS, EMIT_TASK(s, packs_in_part), most);
}

void emit_streamed_matrices(step *s, void (*emit_matrices)(step *s)) {
  const int64_t scratch_used = s->scratch_used;
  begin_if(s->e, emit_fits_in_cache(s, reals_per_item(ir_result(s->op, 0)) * vector_bytes(&s->e->machine)), NO_TYPES);
  emit_matrices(s);
  begin_else(s->e, NOTHING);
  s->scratch_used = scratch_used;
  s->is_streaming = true;
  emit_matrices(s);
  end_void_region(s->e);
}

per_pack emit_stored_result(step *s, MlirValue result) {
  s->is_unfetched = is_streamed_result(result);
  const per_pack stored = emit_stored_value(s, result);
  s->is_unfetched = false;
  return stored;
}
