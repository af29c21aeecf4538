// "Error Handling" in the driver API.
#include "base/arena.h"
#include "cuda.h"

#define DESCRIPTION(name, value, sentence) {name, {#name, sentence}},
static const struct {
  CUresult error;
  const char *texts[2];
} descriptions[] = {CUDA_ERRORS(DESCRIPTION)};

static CUresult describe(CUresult error, int which, const char **text) {
  if (!text) return CUDA_ERROR_INVALID_VALUE;
  *text = NULL;
  for (int i = 0; i < DG_COUNT(descriptions); i++)
    if (descriptions[i].error == error) *text = descriptions[i].texts[which];
  return *text ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuGetErrorName(CUresult error, const char **name) { return describe(error, 0, name); }
CUresult cuGetErrorString(CUresult error, const char **sentence) { return describe(error, 1, sentence); }
