// What the passes know of the machine, and of how the module is to be named. It travels in the module's `dg.target`
// attribute; whatever that leaves out is as on an x86-64-v3 processor in f64.
#pragma once

#include "ir.h"

typedef struct {
  const char *prefix;       // of C names
  const char *architecture; // "x86_64" or "aarch64"
  const char *features;     // that the processor must have, separated by spaces
  int real_bytes, lanes, registers;
  int l1_bytes, l2_bytes;
} target;

target target_of(MlirOperation inside);
void set_target(MlirOperation module, const target *machine);

static inline int vector_bytes(const target *machine) { return machine->real_bytes * machine->lanes; }
