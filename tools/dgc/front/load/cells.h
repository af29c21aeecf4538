// The cells of a line in a text table.
#pragma once

#include "support/text.h"

// Those of one line after another share its memory. It starts as {0}.
typedef struct {
  string_list cells; // without their blanks and quotes
  int first, end;    // the cells before the first, and from the end on, are empty
  text copy;
} cell_row;

// One of `;`, `,`, a tab and a blank: the first that can stand between the numbers of this row.
char separator_of(const char *row);

// Runs of blanks separate like one, but each tab ends a cell, even where the separator is a blank.
void split_cells(const char *line, char separator, cell_row *into);

// A number is any cell with a digit before its first letter, even if it is malformed. `nan` and its like are neither.
typedef struct {
  int words, numbers;
  bool starts_with_number;
} cell_kinds;

void count_cell(const char *cell, size_t length, cell_kinds *kinds);

// Whether that much of the text is a number with `mark` between its thousands: 1,234 or -12,345,678.9.
bool has_thousands(const char *number, size_t length, char mark);
