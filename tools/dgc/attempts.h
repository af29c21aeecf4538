// Plans and lowers a module. For a GPU that may take several attempts, since ptxas has the last word on registers.
#pragma once

#include "device.h"

// Each stage is a copy, since the report reads the planned module after it has been lowered.
typedef struct {
  MlirOperation planned, lowered;
  device_code device;
} compilation;

// It goes as far as --emit and --report need. False after errors have been printed; discard `best` either way.
bool find_best_attempt(MlirOperation module, const options *chosen, compilation *best);
void discard_attempt(compilation *made);
