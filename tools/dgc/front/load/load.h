// Reading a constant array from a file: text, Matrix Market or .npy, told apart by their contents.
#pragma once

#include "values/tensor.h"

typedef struct {
  shape shape;
  const double *entries; // row-major
} number_array;

// Errors are at the workspace's location, and name the file.
number_array load_array(workspace *work, const char *path);

// For the readers of each format --------------------------------------------------------------------------------------

typedef struct {
  workspace *work;
  const char *path;
  char *next; // lines are cut out of it in place
  size_t length;
  int line; // the last that was taken
} data_file;

__attribute__((format(printf, 2, 3))) _Noreturn void fail_in_data(const data_file *file, const char *pattern, ...);

// Without its comment. Passes over lines that leave only blanks, and returns NULL at the end.
char *take_data_line(data_file *file);

// Accepts Fortran's 1.0D+00, and the minus sign of Unicode.
bool parse_real(const char *field, char decimal_mark, double *number);

number_array read_table(data_file *file);
number_array read_matrix_market(data_file *file);
number_array read_npy(data_file *file);
