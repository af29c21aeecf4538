// Which values are in the caller's layout (DgCallerOps.td).
#pragma once

#include "analysis/dataflow.h"

bool is_plain(MlirValue value);

// Whether a call takes or gives this field.
bool is_passed_to_extern(MlirValue value);

// Whether it is plain, and that is not how the compiler would lay it out anyway.
bool needs_conversion(MlirValue value);

// Whether a step other than a conversion reads or writes such a value.
bool lacks_conversion(MlirOperation step);
