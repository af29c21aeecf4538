extern "C" {
#include "cpu_probe.h"
}

#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"

using namespace llvm;

static std::unique_ptr<MCSubtargetInfo> describe(const char *triple, const char *cpu, const char *features) {
  std::string error;
  const Target *target = TargetRegistry::lookupTarget(Triple(triple), error);
  return std::unique_ptr<MCSubtargetInfo>(target ? target->createMCSubtargetInfo(Triple(triple), cpu, features)
                                                 : nullptr);
}

bool cpu_is_known(const char *triple, const char *cpu) {
  const auto info = describe(triple, "", "");
  return info && info->isCPUStringValid(cpu);
}

bool cpu_has_feature(const char *triple, const char *cpu, const char *features, const char *feature) {
  return describe(triple, cpu, features)->checkFeatures(std::string("+") + feature);
}
