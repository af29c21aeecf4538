// Whether this processor can run an object.
#include <string.h>

#include "base/error.h"
#include "plan/plan.h"

#ifdef __aarch64__
#include <sys/auxv.h>
#endif

#ifdef __x86_64__
#include <cpuid.h>
#include <immintrin.h>

typedef struct {
  unsigned eax, ebx, ecx, edx;
} registers;

// All zero if the processor has no such leaf. It answers a subleaf of 7 that it lacks in the same way.
static registers cpuid(unsigned leaf, unsigned subleaf) {
  registers answer = {0};
  __get_cpuid_count(leaf, subleaf, &answer.eax, &answer.ebx, &answer.ecx, &answer.edx);
  return answer;
}

// The operating system must also save the new registers.
__attribute__((target("xsave"))) static bool has_apx(void) {
  enum { APX_STATE = 1 << 19 };
  return cpuid(7, 1).edx & bit_APXF && cpuid(1, 0).ecx & bit_OSXSAVE && _xgetbv(0) & APX_STATE;
}

static int avx10_version(void) { return cpuid(7, 1).edx & bit_AVX10 ? (int)(cpuid(0x24, 0).ebx & 0xFF) : 0; }
#endif

static bool has_feature(const char *name) {
#if defined(__x86_64__)
#define CHECK(feature)                                                                                                 \
  if (strcmp(name, feature) == 0) return __builtin_cpu_supports(feature);
  DG_X86_FEATURES(CHECK)
  if (strcmp(name, "movbe") == 0) return cpuid(1, 0).ecx & bit_MOVBE;
  if (strcmp(name, "lzcnt") == 0) return cpuid(0x80000001, 0).ecx & bit_LZCNT;
  if (strcmp(name, "tbm") == 0) return cpuid(0x80000001, 0).ecx & bit_TBM;
  if (strcmp(name, "avx10.2") == 0) return avx10_version() >= 2;
  if (strcmp(name, "apxf") == 0) return has_apx();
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
