// What LLVM knows of a processor, for which it has no C door. The targets must have been initialised.
#pragma once

#include <stdbool.h>

bool cpu_is_known(const char *triple, const char *cpu);

// `features` adjusts the processor, as in "+avx2,-fma"; `feature` is a bare name.
bool cpu_has_feature(const char *triple, const char *cpu, const char *features, const char *feature);
