// Whether this processor can run an object.
#include <string.h>

#include "base/error.h"
#include "plan/plan.h"

#ifdef __aarch64__
#include <sys/auxv.h>
#endif

static bool has_feature(const char *name) {
#if defined(__x86_64__)
#define CHECK(feature)                                                                                                 \
  if (strcmp(name, feature) == 0) return __builtin_cpu_supports(feature);
  DG_X86_FEATURES(CHECK)
#elif defined(__aarch64__)
  if (strcmp(name, "sve") == 0) return getauxval(AT_HWCAP) & HWCAP_SVE;
  if (strcmp(name, "sve2") == 0) return getauxval(AT_HWCAP2) & HWCAP2_SVE2;
#endif
  return false;
}

void dg_check_processor(const dg_module_info *module) {
  for (const char *rest = DG_ITEMS(char, module, module->features); *rest; rest += *rest == ' ') {
    char name[32] = {0};
    const size_t length = strcspn(rest, " ");
    memcpy(name, rest, DG_MIN(length, sizeof name - 1));
    rest += length;
    if (!has_feature(name))
      dg_raise(DG_ERROR_UNSUPPORTED,
               "%s was compiled for a processor with %s, which this one lacks; compile it with another --cpu",
               DG_ITEMS(char, module, module->name), name);
  }
}
