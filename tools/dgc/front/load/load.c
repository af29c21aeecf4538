#include "load/load.h"

#include <ctype.h>
#include <iconv.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "input/source.h"

void fail_in_data(const data_file *file, const char *pattern, ...) {
  const char *line = file->line ? format(", line %d", file->line) : "";
  fail(here(file->work), "cannot load '%s'%s: %s", file->path, line, FORMAT_ARGUMENTS(pattern));
}

// Spreadsheets write a failed formula in capitals of their own language: #N/A, #DIV/0!, #WERT!, or else as ####.
static bool looks_like_failed_formula(const char *mark) {
  const size_t length = strcspn(mark, " \t,;\"");
  const bool is_alone = !mark[length + strspn(mark + length, " \t")];
  if (strspn(mark, "#") == length) return length > 2 && !is_alone && strchr("\t,;\"", mark[length]);
  for (size_t i = 1; i < length; i++)
    if (islower((unsigned char)mark[i]) || strchr("=:", mark[i])) return false;
  const bool has_sign = strcspn(mark, "/!?") < length;
  if (length < 3 || !(isupper((unsigned char)mark[1]) || (mark[1] & 0x80 && has_sign))) return false;
  const char *next = mark + length + strspn(mark + length, " \t,;\"");
  return !isalpha((unsigned char)*next) && !(*next & 0x80);
}

char *take_data_line(data_file *file) {
  while (*file->next) {
    char *line = file->next, *end = line + strcspn(line, "\n");
    file->next = end + (*end != 0);
    file->line++;
    *end = 0;
    const char *start = line + strspn(line, " \t");
    if (*start == '%' || strncmp(start, "//", 2) == 0) continue;
    char *mark = line + strcspn(line, "#!");
    if (*mark == '#' && looks_like_failed_formula(mark))
      fail_in_data(file, "'%.*s' is not a finite number; if it starts a comment, write a blank after the '#'",
                   (int)DG_MIN(strcspn(mark, " \t,;\""), 40), mark);
    *mark = 0;
    if (*start) return line;
  }
  return NULL;
}

bool parse_real(const char *field, char decimal_mark, double *number) {
  char plain[1200], *end; // the exact decimals of any double
  size_t length = 0;
  for (; *field; field++) {
    if (length + 1 == sizeof plain || (*field == '.' && decimal_mark != '.')) return false;
    if (*field == ',' && !(length && isdigit((unsigned char)field[1]))) return false;
    const bool is_minus_sign = strncmp(field, "−", 3) == 0;
    plain[length++] = is_minus_sign                    ? '-'
                      : *field == decimal_mark         ? '.'
                      : *field == 'd' || *field == 'D' ? 'e'
                                                       : *field;
    if (is_minus_sign) field += 2;
  }
  plain[length] = 0;
  *number = strtod(plain, &end);
  return length && !*end && strspn(plain, "0123456789+-.eE") == length && isfinite(*number);
}

// What Windows calls "Unicode".
static text from_utf16(const data_file *file, text wide) {
  text narrow = {NEW(char, 2 * wide.length), .capacity = 2 * wide.length};
  char *end = narrow.bytes;
  size_t room = narrow.capacity;
  iconv_t decoder = iconv_open("UTF-8", "UTF-16");
  const bool is_decoded = iconv(decoder, &wide.bytes, &wide.length, &end, &room) != (size_t)-1;
  iconv_close(decoder);
  if (!is_decoded) fail_in_data(file, "its UTF-16 cannot be decoded; save it as UTF-8");
  narrow.length = end - narrow.bytes;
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
  if (strncmp(start, "\xFF\xFE", 2) == 0 || strncmp(start, "\xFE\xFF", 2) == 0) contents = from_utf16(&file, contents);
  contents = with_plain_lines(contents);
  if (!contents.length) fail_in_data(&file, "it is empty");
  if (strlen(contents.bytes) != contents.length)
    fail_in_data(&file, "it is not text, Matrix Market or .npy; save it as one of those, and text as UTF-8");
  file.next = contents.bytes;
  return strncasecmp(file.next, "%%MatrixMarket", 14) == 0 ? read_matrix_market(&file) : read_table(&file);
}
