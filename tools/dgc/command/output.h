// Output files. All of them are written, or none is touched.
#pragma once

#include "support/text.h"

typedef struct {
  const char *path; // "-" for standard output
  text contents;
  // If dgc chose the name and not the user: a regular expression that finds whether a file there is one that dgc wrote,
  // and the flag that gives another name. No other file is replaced.
  const char *mark, *flag;
} output_file;

// Exits on failure. No output may be one of the `inputs`, or another output.
void write_outputs(const output_file *files, int count, string_list inputs);

#define DEPENDENCY_RULE_MARK "^[^\n]+:( \\\\\n  [^\n]+)+\n([^\n]+:\n)*$"

// A rule for make or Ninja. Each input but the first also gets an empty rule, so that it may be removed.
text dependency_rule(const char *output, string_list inputs);

// Whether `path` is standard output, a device or a pipe, and so has no place beside it for a header.
bool is_stream(const char *path);

// `path` with the suffix of its last part replaced.
const char *with_suffix(const char *path, const char *suffix);
