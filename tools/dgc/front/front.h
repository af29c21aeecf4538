// The front end: from .dg source to the dg dialect.
#pragma once

#include "input/source.h"

typedef struct {
  const char *path;
  string_list defines;      // NAME=VALUE, from -D
  string_list include_dirs; // from -I, and then the installed library
  string_list schedules;    // files that hold only schedules, from --schedule
  const char *target;       // "openmp" or "cuda": schedules for the other are passed over
  int real_bytes;           // of the module's numbers
} front_request;

// Builds the module in the current context. Prints the errors and returns a null module if there are any.
MlirModule translate_program(const front_request *request);

// Whether a name is a keyword of C or C++, or a type or macro that a header is likely to meet.
bool is_taken_in_c(const char *name);
