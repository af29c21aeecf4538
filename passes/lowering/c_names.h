// The names that a module has in C.
#pragma once

#include "ir.h"

const char *c_name_of_kernel(MlirOperation kernel);
const char *c_name_of_space(MlirOperation module, const char *space); // of the function that gives it

// Reports two declarations that would have one name, or an extern that takes a name of the module's own.
bool check_c_names(MlirOperation module);
