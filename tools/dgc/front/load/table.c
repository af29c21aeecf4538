// A matrix as text, one row to a line, as programs, spreadsheets and people write it.
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "load/load.h"

typedef LIST(char *) field_list;

// Commas separate only when nothing else does, since they may be decimal commas. A blank stands for any run of them.
static char separator_of(const char *line) {
  const char *semicolon = strchr(line, ';');
  if (semicolon && semicolon[1]) return ';';
  for (const char *at = line; *(at += strcspn(at, " \t"));) {
    const char before = at[-1];
    at += strspn(at, " \t");
    if (before != ',' && *at != ',' && *at != ';') return ' ';
  }
  return ',';
}

// Such as 0,05 or -0,5: nobody writes a pair of whole numbers that way, but it may be a column with decimal commas.
static bool is_unclear(const char *line) {
  static const char digits[] = "0123456789";
  const char *comma = line + (*line == '-');
  comma += strspn(comma, digits);
  const size_t decimals = *comma == ',' ? strspn(comma + 1, digits) : 0;
  if (!decimals || comma[1 + decimals]) return false;
  return strncmp(line, "-0,", 3) == 0 || (comma[1] == '0' && decimals > 1) || decimals > 6;
}

static char *trim(char *field) {
  field += strspn(field, " \t\"");
  for (char *end = field + strlen(field); end > field && strchr(" \t\";", end[-1]);) *--end = 0;
  return field;
}

// Spreadsheets pad rows with empty fields, which are dropped.
static field_list split_fields(char *line, field_list fields) {
  const char separator = separator_of(line);
  fields.count = 0;
  for (char *start = line, *end; *start; start = end) {
    bool is_quoted = false;
    for (end = start; *end && (is_quoted || !(*end == separator || (separator == ' ' && *end == '\t'))); end++)
      is_quoted ^= *end == '"';
    if (*end) *end++ = 0;
    char *field = trim(start);
    if (*field || separator != ' ') PUSH(fields, field);
  }
  while (fields.count && !*fields.items[fields.count - 1]) fields.count--;
  return fields;
}

// What programs write where a number went wrong: nan, inf, or a spreadsheet's #N/A and its like.
static bool is_failed_number(const char *field) {
  char *end;
  (void)strtod(field, &end);
  return !*end || *field == '#';
}

// A title or the names of the columns. One word among numbers is more likely a row with a fault in it.
static bool is_heading(const char *line) {
  static const char separators[] = " \t,;\"";
  const char first = line[strspn(line, "\"")];
  if (isdigit((unsigned char)first) || strchr("+-.,;", first)) return false;
  int excess_of_words = 0;
  bool has_name = false;
  for (size_t length; *(line += strspn(line, separators)); line += length) {
    double number;
    length = strcspn(line, separators);
    const char *field = format("%.*s", (int)length, line);
    const bool is_word = !parse_real(field, &number);
    excess_of_words += is_word ? 1 : -1;
    has_name |= is_word && !is_failed_number(field);
  }
  return has_name && excess_of_words > 0;
}

static double read_field(const data_file *file, const char *field, int column, bool is_first_row) {
  double number;
  if (parse_real(field, &number)) return number;
  if (!*field) fail_in_data(file, "column %d is empty", column + 1);
  fail_in_data(file, "'%.40s' is not a finite number%s", field,
               is_first_row ? "; if this is a heading, start it with '#'" : "");
}

number_array read_table(data_file *file) {
  LIST(double) entries = {0};
  field_list fields = {0};
  shape size = matrix_shape(0, 0);
  bool uses_points = false, uses_commas = false;
  for (char *line; (line = take_data_line(file));) {
    if (!entries.count && is_heading(line)) continue;
    if (is_unclear(line)) fail_in_data(file, "'%.40s' could be one number or two; use a decimal point", line);
    fields = split_fields(line, fields);
    if (!fields.count) continue;
    for (int i = 0; i < fields.count; i++) {
      PUSH(entries, read_field(file, fields.items[i], i, !size.extents[0]));
      uses_points |= strchr(fields.items[i], '.') != NULL;
      uses_commas |= strchr(fields.items[i], ',') != NULL;
      if (entries.count > MAX_ENTRIES) fail_in_data(file, "it has more than the limit of %d entries", MAX_ENTRIES);
    }
    if (uses_points && uses_commas) fail_in_data(file, "it has both '.' and ',' in numbers; use one decimal mark");
    if (size.extents[0] && fields.count != size.extents[1])
      fail_in_data(file, "it has %s, but the rows before have %d", counted(fields.count, "number"), size.extents[1]);
    size = matrix_shape(size.extents[0] + 1, fields.count);
  }
  file->line = 0;
  if (!entries.count) fail_in_data(file, "it has no row of numbers");
  return (number_array){size, entries.items};
}
