// The C header for a module in the dg dialect.
#pragma once

#include "ir.h"
#include "support/text.h"

text write_header(MlirOperation module, const char *source_path);
