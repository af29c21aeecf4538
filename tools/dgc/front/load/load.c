#include "load/load.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "read_file.h"

void fail_in_data(const data_file *file, const char *pattern, ...) {
  const char *line = file->line ? format(", line %d", file->line) : "";
  fail(here(file->work), "cannot load '%s'%s: %s", file->path, line, FORMAT_ARGUMENTS(pattern));
}

// A spreadsheet's failed formula must not pass for a comment, which would drop its row.
static char *find_comment(char *line) {
  static const char *const failures[] = {"#N/A", "#DIV/0!", "#NAME?", "#NUM!", "#REF!", "#VALUE!"};
  char *mark = line + strcspn(line, "#!");
  for (int i = 0; i < DG_COUNT(failures); i++)
    if (strncmp(mark, failures[i], strlen(failures[i])) == 0) return mark + strlen(mark);
  return mark;
}

char *take_data_line(data_file *file) {
  while (*file->next) {
    char *line = file->next, *end = line + strcspn(line, "\n");
    file->next = end + (*end != 0);
    file->line++;
    *end = 0;
    line += strspn(line, " \t");
    if (*line == '%' || strncmp(line, "//", 2) == 0) continue;
    end = find_comment(line);
    while (end > line && (end[-1] == ' ' || end[-1] == '\t')) end--;
    *end = 0;
    if (*line) return line;
  }
  return NULL;
}

bool parse_real(const char *field, double *number) {
  char plain[128], *end;
  size_t length = 0;
  for (; *field; field++) {
    if (length + 1 == sizeof plain) return false;
    const bool is_minus_sign = strncmp(field, "−", 3) == 0;
    plain[length++] = is_minus_sign ? '-' : *field == ',' ? '.' : *field == 'd' || *field == 'D' ? 'e' : *field;
    if (is_minus_sign) field += 2;
  }
  plain[length] = 0;
  *number = strtod(plain, &end);
  return length && !*end && strspn(plain, "0123456789+-.eE") == length && isfinite(*number);
}

// What Windows calls "Unicode". Of the characters beyond ASCII, only the minus sign can be part of a number.
static text from_utf16(text wide) {
  const unsigned char *bytes = (const unsigned char *)wide.bytes;
  const int low = bytes[0] == 0xFE;
  text narrow = {0};
  for (size_t i = 2; i + 1 < wide.length; i += 2) {
    const unsigned unit = bytes[i + low] | bytes[i + !low] << 8;
    const char character = unit < 0x80 ? (char)unit : unit == 0x2212 ? '-' : '?';
    text_append(&narrow, &character, 1);
  }
  return narrow;
}

number_array load_array(workspace *work, const char *path) {
  data_file file = {.work = work, .path = path};
  text contents = {0};
  const char *fault = read_whole_file(path, MAX_DATA_BYTES, &contents);
  if (fault) fail_in_data(&file, "%s", fault);
  spend(work, 1000 + (int64_t)contents.length / 4);
  const char *start = text_string(&contents);
  if (strncmp(start, "\x93NUMPY", 6) == 0) {
    file.next = contents.bytes;
    file.length = contents.length;
    return read_npy(&file);
  }
  if (strncmp(start, "\xFF\xFE", 2) == 0 || strncmp(start, "\xFE\xFF", 2) == 0) contents = from_utf16(contents);
  contents = with_plain_lines(contents);
  if (!contents.length) fail_in_data(&file, "it is empty");
  if (strlen(contents.bytes) != contents.length) fail_in_data(&file, "it is not text, Matrix Market or .npy");
  file.next = contents.bytes;
  return strncasecmp(file.next, "%%MatrixMarket", 14) == 0 ? read_matrix_market(&file) : read_table(&file);
}
