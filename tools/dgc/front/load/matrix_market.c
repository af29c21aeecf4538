// The Matrix Market exchange format: dense or sparse, real, and general, symmetric or skew-symmetric.
#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "load/load.h"

typedef struct {
  bool is_sparse, has_values;
  int mirror; // the factor from an entry to the one across the diagonal, or 0
} layout;

static layout read_banner(data_file *file) {
  char *banner = file->next, words[4][20];
  file->next += strcspn(banner, "\n");
  if (*file->next) *file->next++ = 0;
  file->line = 1;
  for (char *at = banner; *at; at++) *at = (char)tolower((unsigned char)*at);
  if (sscanf(banner, "%*s %19s %19s %19s %19s", words[0], words[1], words[2], words[3]) != 4)
    fail_in_data(file, "expected a banner such as '%%%%MatrixMarket matrix coordinate real general'");
  static const char *const choices[4][4] = {{"matrix"},
                                            {"array", "coordinate"},
                                            {"pattern", "real", "double", "integer"},
                                            {"skew-symmetric", "general", "symmetric"}};
  int chosen[4];
  for (int i = 0; i < 4; i++) {
    chosen[i] = find_word(words[i], choices[i], 4);
    if (chosen[i] < 0) fail_in_data(file, "only real matrices can be loaded, and this one is '%s'", words[i]);
  }
  return (layout){chosen[1] == 1, chosen[2] != 0, chosen[3] - 1};
}

static void read_numbers(data_file *file, double *numbers, int count) {
  char *line = take_data_line(file), *rest = NULL;
  if (!line) fail_in_data(file, "it ends before its last entry");
  int found = 0;
  for (char *field = strtok_r(line, " \t", &rest); field; field = strtok_r(NULL, " \t", &rest), found++)
    if (found < count && !parse_real(field, '.', &numbers[found]))
      fail_in_data(file, "'%.40s' is not a finite number", field);
  if (found != count) fail_in_data(file, "expected %s, found %d", counted(count, "number"), found);
}

static int whole_in(const data_file *file, double number, const char *role, int least, int most) {
  if (number != floor(number) || number < least || number > most)
    fail_in_data(file, "%s must be a whole number from %d to %d, not %g", role, least, most, number);
  return (int)number;
}

static void add_entry(const data_file *file, dg_matrix to, layout form, int row, int column, double value) {
  dg_row(to, row)[column] += value;
  if (form.mirror && row != column) dg_row(to, column)[row] += form.mirror * value;
  if (!isfinite(dg_row(to, row)[column])) fail_in_data(file, "the sum of this repeated entry is not a finite number");
}

// Entries on both sides of the diagonal may be meant once or twice.
static void read_sparse(data_file *file, layout form, dg_matrix into, int count) {
  bool has_upper = false, has_lower = false;
  for (int i = 0; i < count; i++) {
    double numbers[3] = {0, 0, 1};
    read_numbers(file, numbers, 2 + form.has_values);
    const int row = whole_in(file, numbers[0], "the row", 1, into.rows);
    const int column = whole_in(file, numbers[1], "the column", 1, into.columns);
    has_upper |= row<column, has_lower |= row> column;
    if (form.mirror && has_upper && has_lower)
      fail_in_data(file,
                   "it has a symmetry, and entries on both sides of the diagonal; list one side, or call it 'general'");
    if (form.mirror < 0 && row == column && numbers[2] != 0)
      fail_in_data(file, "the diagonal of a skew-symmetric matrix is zero; remove this entry, or call it 'general'");
    add_entry(file, into, form, row - 1, column - 1, numbers[2]);
  }
}

// By columns, and only the lower triangle if there is a symmetry.
static void read_dense(data_file *file, layout form, dg_matrix into) {
  for (int column = 0; column < into.columns; column++) {
    for (int row = form.mirror ? column + (form.mirror < 0) : 0; row < into.rows; row++) {
      double value = 0;
      read_numbers(file, &value, 1);
      add_entry(file, into, form, row, column, value);
    }
  }
}

number_array read_matrix_market(data_file *file) {
  const layout form = read_banner(file);
  double sizes[3] = {0};
  read_numbers(file, sizes, 2 + form.is_sparse);
  const int rows = whole_in(file, sizes[0], "the number of rows", 1, MAX_ENTRIES);
  const int columns = whole_in(file, sizes[1], "the number of columns", 1, MAX_ENTRIES);
  if (form.mirror && rows != columns)
    fail_in_data(file, "a symmetric matrix must be square, not %d by %d", rows, columns);
  const shape size = add_axis(file->work, vector_shape(rows), columns);
  const dg_matrix matrix = dg_zeros(&compiler_arena, rows, columns);
  if (form.is_sparse)
    read_sparse(file, form, matrix, whole_in(file, sizes[2], "the number of entries", 0, MAX_DATA_BYTES));
  else
    read_dense(file, form, matrix);
  if (take_data_line(file)) fail_in_data(file, "it has more entries than its sizes say");
  return (number_array){size, matrix.entries};
}
