// The front end: from .dg source to the dg dialect.
#pragma once

#include "ir.h"

typedef struct {
  const char *path;
  string_list defines;      // NAME=VALUE, from -D
  string_list include_dirs; // from -I, and then the installed library
  string_list schedules;    // files that hold only schedules, from --schedule
  const char *target;       // "openmp" or "cuda": schedules for the other are passed over
} front_request;

// Builds the module in the current context. Prints the errors and returns a null module if there are any.
MlirModule translate_program(const front_request *request);

// The source from a location that the front end made to the end of its file; empty for any other.
const char *source_text_at(MlirLocation location);

// The `//` lines directly above the line of such a location, without their slashes.
string_list comment_above(MlirLocation location);

// Every file that has been read: the program, its imports and schedules, and what it loads.
string_list files_read(void);

// Prints `file:line:col: severity: message` with the source line and a caret, for a location that the front end made.
void print_diagnostic(MlirLocation location, const char *severity, const char *message);

// Whether a name is a keyword of C or C++, or a type or macro that a header is likely to meet.
bool is_taken_in_c(const char *name);
