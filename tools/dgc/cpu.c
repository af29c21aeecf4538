#include "cpu.h"

#include <llvm-c/Core.h>
#include <llvm-c/TargetMachine.h>
#include <string.h>
#include <unistd.h>

#include "abi/module.h"
#include "command/fatal.h"
#include "cpu_probe.h"
#include "support/text.h"

static const char x86_64[] = "x86_64-pc-linux-gnu", aarch64[] = "aarch64-unknown-linux-gnu";

#ifdef __aarch64__
static const char *const host = aarch64, *const foreign = x86_64;
#else
static const char *const host = x86_64, *const foreign = aarch64;
#endif

// Per core, in KiB. The first entry whose name starts the processor's applies.
static const struct {
  const char *name;
  int l1, l2;
} caches[] = {{"znver5", 48, 1024},         {"znver4", 32, 1024},        {"znver", 32, 512},
              {"skylake-avx512", 32, 1024}, {"cascadelake", 32, 1024},   {"icelake-server", 48, 1280},
              {"sapphirerapids", 48, 2048}, {"emeraldrapids", 48, 2048}, {"graniterapids", 48, 2048},
              {"x86-64-v4", 32, 1024},      {"neoverse", 64, 1024},      {"grace", 64, 1024},
              {"a64fx", 64, 512},           {"apple", 128, 2048},        {"", 32, 256}};

static void find_caches(const processor *cpu, bool is_native, target *machine) {
  int known = 0;
  while (strncmp(cpu->name, caches[known].name, strlen(caches[known].name)) != 0) known++;
  const long l1 = is_native ? sysconf(_SC_LEVEL1_DCACHE_SIZE) : 0, l2 = is_native ? sysconf(_SC_LEVEL2_CACHE_SIZE) : 0;
  machine->l1_bytes = l1 > 0 ? (int)l1 : caches[known].l1 << 10;
  machine->l2_bytes = l2 > 0 ? (int)l2 : caches[known].l2 << 10;
}

// Roughly. AMD's divider is as wide as its vectors, except on Zen 4.
static int division_cycles(const processor *cpu, int bytes, int real_bytes) {
  const int in_f64 = strcmp(cpu->name, "znver4") == 0 ? 9 : strncmp(cpu->name, "znver", 5) == 0 ? 5 : bytes / 4;
  return real_bytes == sizeof(double) ? in_f64 : in_f64 * 2 / 3;
}

// LLVM divides APX into several features, which come together. Its registers stand for them all.
static bool has(const processor *cpu, const char *feature) {
  if (strcmp(feature, "apxf") == 0) feature = "egpr";
  return cpu_has_feature(cpu->triple, cpu->name, cpu->features, feature);
}

// Intel's cores from Golden Cove on, which these features tell from the rest. On its earlier ones the microcode against
// Downfall slows a gather severalfold, and AMD's take one apart into more operations than the loads would be.
static bool has_fast_gathers(const processor *cpu) {
  return cpu->triple == x86_64 && has(cpu, "avxvnni") && has(cpu, "serialize") && !has(cpu, "clzero");
}

static const char *required_features(const processor *cpu) {
#define ENTRY(name) name,
  static const char *const of_x86[] = {DG_X86_FEATURES(ENTRY) DG_X86_CPUID_FEATURES(ENTRY) NULL};
  static const char *const of_aarch64[] = {DG_AARCH64_FEATURES(ENTRY) NULL};
  text required = {0};
  for (const char *const *name = cpu->triple == x86_64 ? of_x86 : of_aarch64; *name; name++)
    if (has(cpu, *name)) text_print(&required, "%s%s", required.length ? " " : "", *name);
  return text_string(&required);
}

static const char *taken(char *message) {
  const char *copy = format("%s", message);
  LLVMDisposeMessage(message);
  return copy;
}

static processor name_processor(const char *name) {
  if (strcmp(name, "native") == 0)
    return (processor){host, taken(LLVMGetHostCPUName()), taken(LLVMGetHostCPUFeatures())};
  const processor cpu = {cpu_is_known(host, name) ? host : foreign, name, ""};
  if (!cpu_is_known(cpu.triple, name))
    fatal("unknown processor '%s'; try --cpu=native, x86-64-v3, x86-64-v4, znver4, sapphirerapids or neoverse-n1",
          name);
  if (cpu.triple == x86_64 && !has(&cpu, "64bit"))
    fatal("'%s' is a 32-bit processor, and dgc needs a 64-bit one", name);
  return cpu;
}

processor find_processor(const options *chosen) {
  LLVMInitializeAllTargetInfos();
  LLVMInitializeAllTargets();
  LLVMInitializeAllTargetMCs();
  LLVMInitializeAllAsmPrinters();
  LLVMInitializeAllAsmParsers();
  processor cpu = name_processor(chosen->cpu);
  const bool is_x86 = cpu.triple == x86_64;
  const int real_bytes = chosen->source.real_bytes;
  const int bytes = !is_x86 ? 16 : has(&cpu, "avx512f") ? 64 : has(&cpu, "avx") ? 32 : 16;
  cpu.machine = (target){chosen->prefix,          is_x86 ? "x86_64" : "aarch64",
                         required_features(&cpu), real_bytes,
                         bytes / real_bytes,      .registers = !is_x86 || bytes == 64 ? 32 : 16};
  cpu.machine.division_cycles = division_cycles(&cpu, bytes, real_bytes);
  cpu.machine.gathers = has_fast_gathers(&cpu);
  find_caches(&cpu, strcmp(chosen->cpu, "native") == 0, &cpu.machine);
  if (!chosen->gpu) return cpu;
  cpu.machine.gpu = find_gpu(chosen->gpu);
  cpu.machine.lanes = 1;
  cpu.machine.division_cycles = 16;
  cpu.machine.registers = MOST_REGISTERS_IN_A_THREAD;
  return cpu;
}
