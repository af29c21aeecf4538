// A map that runs on each value of a dg.apply as its last pass finishes it (--dg-fuse-epilogues).
#pragma once

#include "to_openmp/step.h"

typedef struct epilogue epilogue;

// Null if the step, or this part of it, has none.
MlirOperation epilogue_of(const step *s);
epilogue *open_epilogue(step *s);

void enter_epilogue(epilogue *self, MlirValue pack);

// Stores the map's results for the value that is `vectors` past the first component of a point.
void emit_epilogue(epilogue *self, MlirValue point, int vectors, MlirValue value);
