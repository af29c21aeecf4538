// The part of --dg-fuse-broadcasts for loops over levels.
#pragma once

#include "ir.h"

void fuse_maps_into_loops(MlirOperation kernel);
