// A matrix as text, one row to a line, as programs, spreadsheets and people write it. The first row of numbers fixes
// the separator and the width. Whatever could also be read another way is refused.
#include <ctype.h>
#include <string.h>

#include "load/cells.h"
#include "load/load.h"

// A line or a cell, kept for a message.
typedef struct {
  const char *text;
  int line;
} excerpt;

// The numbers that have one decimal mark.
typedef struct {
  excerpt first;
  bool is_certain; // whether in any of them it cannot separate thousands
} mark_use;

typedef struct {
  data_file *file;
  LIST(excerpt) headings; // those that have numbers in them
  const char *last_heading;
  char separator;
  int margin, columns;  // the empty cells before each row, and its numbers
  bool commas_separate; // for certain
  mark_use points, commas;
  cell_row row;
  LIST(double) entries;
} reader;

static const data_file *at_line(const reader *self, int line) { return self->file->line = line, self->file; }

static _Noreturn void refuse_empty(const data_file *file, int column) {
  fail_in_data(file, "column %d is empty; write 0 there, or remove the cell", column + 1);
}

// Headings ------------------------------------------------------------------------------------------------------------

#define ANY_SEPARATOR " \t,;\""

static cell_kinds kinds_of_parts(const char *line) {
  cell_kinds kinds = {0};
  for (size_t length; *(line += strspn(line, ANY_SEPARATOR)); line += length)
    count_cell(line, length = strcspn(line, ANY_SEPARATOR), &kinds);
  return kinds;
}

// A lone "" is how a table of one column has an empty cell.
static char *take_row(data_file *file) {
  char *line;
  do line = take_data_line(file);
  while (line && !line[strspn(line, ANY_SEPARATOR)] && strcmp(line, "\"\"") != 0);
  return line;
}

static const char *find_first_row(reader *self) {
  int empty_cell = 0; // its line; above a heading, it is just an empty row
  for (const char *line; (line = take_row(self->file));) {
    const cell_kinds kinds = kinds_of_parts(line);
    if (strcmp(line, "\"\"") == 0) {
      empty_cell = self->file->line;
      continue;
    }
    if (!kinds.words && empty_cell) refuse_empty(at_line(self, empty_cell), 0);
    if (!kinds.words) return line;
    self->last_heading = line, empty_cell = 0;
    if (kinds.numbers) PUSH(self->headings, {line, self->file->line});
    if (self->headings.count > MAX_ENTRIES) break;
  }
  if (!self->headings.count) fail_in_data(at_line(self, 0), "it has no row of numbers");
  fail_in_data(at_line(self, self->headings.items[0].line),
               "'%.40s' has words among its numbers, and no row is without; remove them", self->headings.items[0].text);
}

// A line with a number in it is a title only if it cannot be a row with a word in one cell, or a remark beside it.
static void check_heading(reader *self, excerpt heading) {
  split_cells(heading.text, self->separator, &self->row);
  cell_kinds kinds = {0};
  EACH (cell, self->row.cells) count_cell(*cell, strlen(*cell), &kinds);
  const int width = self->row.end - self->row.first;
  if (kinds.numbers &&
      (kinds.starts_with_number || width == self->columns || (width > self->columns && kinds.words <= kinds.numbers)))
    fail_in_data(at_line(self, heading.line),
                 "'%.40s' could be a heading, or a row with a cell that is not a number; start a heading with '# '",
                 heading.text);
}

// Names for the columns tell that none is just padding, and that commas separate. In "Mass, kg" they may not.
static void read_names(reader *self, int cells_in_row) {
  split_cells(self->last_heading, self->separator, &self->row);
  const int names = self->row.end - self->row.first;
  self->commas_separate = names == self->columns && !strstr(self->last_heading, ", ");
  if (self->separator != ' ' && names > self->columns && names <= cells_in_row)
    fail_in_data(self->file, "it has %s under %d headings; write 0 in each empty cell",
                 counted(self->columns, "number"), names);
}

// Rows ----------------------------------------------------------------------------------------------------------------

// Blanks and tabs mix freely in rows of numbers, but a heading between tabs may have blanks in it.
static void split_row(reader *self, const char *line) {
  split_cells(line, self->separator == '\t' ? ' ' : self->separator, &self->row);
}

static _Noreturn void refuse_commas(const data_file *file, const char *line) {
  fail_in_data(file,
               "in '%.40s' a comma could separate numbers, or be part of one; write a blank after each that separates, "
               "and decimals with a point",
               line);
}

// Whether each part between a comma and a blank is one number, and some have a comma in them: `0,5` or `1,234.5, 6`.
static bool commas_could_be_in_numbers(const char *line) {
  bool has_inner_comma = false;
  while (*(line += strspn(line, ",; \t"))) {
    size_t length = strcspn(line, "; \t");
    while (line[length - 1] == ',') length--;
    const char *comma = memchr(line, ',', length);
    double number;
    if (comma && !parse_real(format("%.*s", (int)length, line), ',', &number) && !has_thousands(line, length, ','))
      return false;
    has_inner_comma |= comma != NULL;
    line += length;
  }
  return has_inner_comma;
}

// The 05 of `0,05,1,25` is no number that anybody writes, and `1 234` between tabs may be one number.
static void check_separators(reader *self, const char *line) {
  const bool has_commas = strchr(line, ',') && !strchr(line, '"');
  if (has_commas && self->separator == ' ' && self->row.end - self->row.first == 1) refuse_commas(self->file, line);
  for (const char *at = line; has_commas && self->separator == ',' && (at = strstr(at, ",0")); at++)
    if (isdigit((unsigned char)at[2]) && !self->commas_separate) refuse_commas(self->file, line);
  for (const char *at = line; self->separator == '\t' && *(at += strspn(at, " \t")); at += strcspn(at, "\t"))
    if (has_thousands(at, strcspn(at, "\t"), ' '))
      fail_in_data(self->file, "'%.*s' could be one number or several; remove the blanks, or use tabs",
                   (int)strcspn(at, "\t"), at);
}

static void note_mark(reader *self, mark_use *use, char mark, const char *cell) {
  if (!strchr(cell, mark)) return;
  if (!use->first.text) use->first = (excerpt){format("%.40s", cell), self->file->line};
  use->is_certain |= !has_thousands(cell, strlen(cell), mark);
  if (self->points.first.text && self->commas.first.text)
    fail_in_data(self->file, "it has both '%s' and '%s'; use one decimal mark, and none between thousands",
                 self->points.first.text, self->commas.first.text);
}

static void read_cell(reader *self, int column) {
  const char *cell = self->row.cells.items[column];
  double number;
  if (!*cell) refuse_empty(self->file, column);
  if (!parse_real(cell, strchr(cell, ',') ? ',' : '.', &number))
    fail_in_data(self->file, "'%.40s' is not a finite number; write one such as -1234.5, or start a remark with '# '",
                 cell);
  note_mark(self, &self->points, '.', cell);
  note_mark(self, &self->commas, ',', cell);
  PUSH(self->entries, number);
  if (self->entries.count > MAX_ENTRIES)
    fail_in_data(self->file, "it has more than the limit of %d entries", MAX_ENTRIES);
}

// Rows may be padded with empty cells, and indented by tabs if all are alike. Between blanks, any indent will do.
static void read_row(reader *self, const char *line) {
  split_row(self, line);
  check_separators(self, line);
  const bool is_indented = self->separator == ' ' || self->separator == '\t';
  const int margin = self->separator == ' ' && self->columns > 1 && self->row.end > self->row.first + 1
                         ? self->row.first
                         : self->margin;
  if (is_indented && self->row.first < margin)
    fail_in_data(self->file,
                 "it has a number in column %d, which is empty in the rows before; write 0 in each empty cell",
                 self->row.first + 1);
  const int first = is_indented ? margin : 0, count = DG_MAX(self->row.end - first, 1);
  for (int column = first; column < first + count; column++) read_cell(self, column);
  if (count != self->columns)
    fail_in_data(self->file, "it has %s, but the rows before have %d; write 0 in each empty cell%s",
                 counted(count, "number"), self->columns, self->separator == ',' ? ", and decimals with a point" : "");
}

static void check_mark(const reader *self, mark_use use) {
  if (use.first.text && !use.is_certain)
    fail_in_data(
        at_line(self, use.first.line),
        "the mark in '%s' could be decimal, or separate thousands; add a 0 after the decimals, or remove the mark",
        use.first.text);
}

number_array read_table(data_file *file) {
  reader self = {file};
  const char *line = find_first_row(&self);
  const excerpt first = {line, file->line};
  self.separator = separator_of(line);
  split_row(&self, line);
  self.margin = self.row.first, self.columns = self.row.end - self.row.first;
  const int cells_in_row = (int)self.row.cells.count;
  EACH (heading, self.headings) check_heading(&self, *heading);
  if (self.last_heading) read_names(&self, cells_in_row);

  bool commas_are_unclear = self.separator == ',' && !self.commas_separate;
  for (; line; line = take_row(file)) {
    read_row(&self, line);
    commas_are_unclear = commas_are_unclear && commas_could_be_in_numbers(line);
  }
  if (commas_are_unclear) refuse_commas(at_line(&self, first.line), first.text);
  check_mark(&self, self.commas);
  if (self.separator == ';') check_mark(&self, self.points); // where semicolons separate, 1.234 is often 1234
  return (number_array){matrix_shape((int)self.entries.count / self.columns, self.columns), self.entries.items};
}
