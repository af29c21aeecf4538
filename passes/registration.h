// Gives a pass written in C a name in MLIR's registry, which has no C door.
#pragma once

#include <mlir-c/IR.h>

typedef struct {
  const char *name, *summary, *option;
  const void *self; // its address identifies the pass
  bool (*run)(const void *self, MlirOperation module, bool option);
} pass_entry;

void register_pass_entry(pass_entry entry);
void register_mlir_passes(void);
