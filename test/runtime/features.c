// libdg finds the features that Linux does. No processor has APX or AVX10 without AVX-512.
// REQUIRES: x86-64
// RUN: %{cc} %s %{libdg} -o %t
// RUN: has() { grep -m1 '^flags' /proc/cpuinfo | grep -qw $1; }
// RUN: for pair in movbe:movbe lzcnt:abm tbm:tbm xop:xop avx512cd:avx512cd; do \
// RUN:   if has ${pair#*:}; then %t ${pair%%:*} || exit; else not %t ${pair%%:*} || exit; fi; done
// RUN: has avx512f || { not %t avx10.2 && not %t apxf | grep 'a processor with apxf, which this one lacks'; }
#include <stddef.h>

#include "Inputs/expect.h"
#include "abi/module.h"

// A module that has nothing but the feature.
typedef struct {
  dg_module_info info;
  char name[8], features[32];
} module;

int main(int argc, char **argv) {
  EXPECT(argc == 2);
  module made = {{DG_ABI_VERSION, 8, 2, .name = {offsetof(module, name)}, .features = {offsetof(module, features)}}};
  snprintf(made.features, sizeof made.features, "%s", argv[1]);
  dg_plan *plan;
  if (dg_plan_create(&made.info, NULL, NULL, &plan) != DG_OK) return puts(dg_error()), 1;
  dg_plan_destroy(plan);
}
