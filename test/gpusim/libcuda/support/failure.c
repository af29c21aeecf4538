#include "support/failure.h"

#include "base/error.h"

static _Thread_local char complaint[1024];
static _Thread_local CUresult abandoned_with;

const char *last_complaint(void) { return complaint; }

CUresult complain(CUresult error, const char *format, ...) {
  FORMAT_ARGUMENTS(complaint, format);
  fprintf(stderr, "gpusim: %s\n", complaint);
  return error;
}

void abandon(CUresult error, const char *format, ...) {
  char text[sizeof complaint];
  FORMAT_ARGUMENTS(text, format);
  abandoned_with = complain(error, "%s", text);
  dg_raise(DG_ERROR_ARGUMENT, "%s", text);
}

void reject_ptx(int line, const char *format, ...) {
  char text[sizeof complaint];
  FORMAT_ARGUMENTS(text, format);
  abandon(CUDA_ERROR_INVALID_PTX, "PTX line %d: %s", line, text);
}

CUresult attempt(void (*work)(void *context), void *context) {
  switch (dg_guard(work, context)) {
  case DG_OK: return CUDA_SUCCESS;
  case DG_ERROR_MEMORY: return complain(CUDA_ERROR_OUT_OF_MEMORY, "the host is %s", dg_error());
  default: return abandoned_with;
  }
}
