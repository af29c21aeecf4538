// How notes and the report speak of values and places.
#pragma once

#include "ops.h"

// The user's name for a value, or words that tell where it comes from.
const char *describe_value(MlirValue value);
const char *describe_location(MlirLocation location);
const char *describe_place(MlirOperation op); // file:line
