// The processor that --cpu names.
#pragma once

#include "command/options.h"
#include "target.h"

typedef struct {
  const char *triple, *name, *features; // as LLVM takes them
  target machine;
} processor;

// Exits if there is no such processor.
processor find_processor(const options *chosen);
