#include "load/cells.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "support/unicode.h"

#define DIGITS "0123456789"

char separator_of(const char *row) {
  const char *semicolon = strchr(row, ';');
  if (semicolon && semicolon[strspn(semicolon, "; \t\"")]) return ';';
  char blank = 0;
  for (const char *at = row + strspn(row, " \t\""); *(at += strcspn(at, " \t\""));) {
    const size_t gap = strspn(at, " \t\"");
    const bool separates = at[-1] != ',' && !strchr(",;", at[gap]) && strspn(at, "\"") < gap;
    if (separates && blank != '\t') blank = memchr(at, '\t', gap) ? '\t' : ' ';
    at += gap;
  }
  if (blank) return blank;
  return strchr(row, ',') ? ',' : semicolon ? ';' : ' ';
}

static char *trim(char *cell) {
  cell += strspn(cell, " \t");
  char *end = cell + strlen(cell);
  while (end > cell && (end[-1] == ' ' || end[-1] == '\t')) *--end = 0;
  return cell;
}

static char *unquote(char *cell) {
  const size_t length = strlen(cell);
  if (length < 2 || cell[0] != '"' || cell[length - 1] != '"') return cell;
  cell[length - 1] = 0;
  return trim(cell + 1);
}

// Cuts the cell off, and returns the start of the next or NULL.
static char *cut_cell(char *cell, char separator) {
  char *end = cell + strspn(cell, " ");
  for (bool is_quoted = false; *end && (is_quoted || (*end != separator && (separator != ' ' || *end != '\t'))); end++)
    is_quoted ^= *end == '"';
  char *gap_end = end + strspn(end, " "), *next = !*gap_end                                   ? NULL
                                                  : *gap_end == separator || *gap_end == '\t' ? gap_end + 1
                                                                                              : gap_end;
  *end = 0;
  return next;
}

void split_cells(const char *line, char separator, cell_row *into) {
  size_t length = strlen(line);
  while (separator != ';' && length && strchr("; ", line[length - 1])) length--; // as rows end in MATLAB
  into->copy.length = 0;
  into->cells.count = into->first = into->end = 0;
  text_append(&into->copy, line, length);
  text_append(&into->copy, "", 1);
  for (char *start = into->copy.bytes, *next; start; start = next) {
    next = cut_cell(start, separator);
    const char *cell = unquote(trim(start));
    if (*cell && !into->end) into->first = (int)into->cells.count;
    PUSH(into->cells, cell);
    if (*cell) into->end = (int)into->cells.count;
  }
}

// What programs write where a number is missing or went wrong.
static bool stands_for_number(const char *cell, size_t length) {
  static const char *const words[] = {"", "?", "nan", "inf", "infinity", "na", "n/a", "null", "none", "true", "false"};
  if (length && strchr("+-", *cell)) cell++, length--;
  for (int i = 0; i < DG_COUNT(words); i++)
    if (strlen(words[i]) == length && strncasecmp(cell, words[i], length) == 0) return true;
  return *cell == '#';
}

// Of ASCII, Arabic, Persian, Devanagari, and the full width of East Asian keyboards.
static bool is_digit(uint32_t c) {
  static const uint32_t zeros[] = {'0', 0x660, 0x6F0, 0x966, 0xFF10};
  for (int i = 0; i < DG_COUNT(zeros); i++)
    if (c - zeros[i] < 10) return true;
  return false;
}

// The blocks that are left out have the signs that come before numbers: dashes, currencies and special blanks.
static bool is_letter(uint32_t c) {
  return c < 0xC0 ? c < 0x80 && isalpha((int)c) : (c < 0x2000 || c > 0x3040) && (c < 0xFE00 || c > 0xFF20);
}

static bool starts_with_digit(const char *cell, size_t length) {
  if (length > 2 && cell[1] == '.' && is_digit(cell[2])) return true; // O.5
  for (size_t at = 0; at < length;) {
    uint32_t c;
    const int bytes = decode_character(cell + at, &c);
    if (is_digit(c) || is_letter(c)) return is_digit(c);
    at += DG_MAX(bytes, 1);
  }
  return false;
}

void count_cell(const char *cell, size_t length, cell_kinds *kinds) {
  const bool is_number = starts_with_digit(cell, length);
  kinds->starts_with_number |= is_number && !kinds->words;
  kinds->numbers += is_number;
  kinds->words += !is_number && !stands_for_number(cell, length);
}

bool has_thousands(const char *number, size_t length, char mark) {
  const char *at = number + strspn(number, "+-−");
  const size_t leading = strspn(at, DIGITS);
  if (leading < 1 || leading > 3 || *at == '0' || at[leading] != mark) return false;
  for (at += leading; at < number + length && *at == mark && strspn(at + 1, DIGITS) == 3;) at += 4;
  if (at < number + length && *at != mark && strchr(".,", *at)) at += 1 + strspn(at + 1, DIGITS);
  return at == number + length;
}
