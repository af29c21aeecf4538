// NumPy's .npy format: a magic string, a version, a header in the form of a Python dictionary, and the raw entries.
#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "load/load.h"

typedef struct {
  char kind; // 'f', 'i', 'u' or 'b'
  int bytes;
  bool is_big_endian;
} entry_type;

static uint64_t read_unsigned(const char *bytes, int count, bool is_big_endian) {
  uint64_t bits = 0;
  for (int i = 0; i < count; i++) bits = bits << 8 | (unsigned char)bytes[is_big_endian ? i : count - 1 - i];
  return bits;
}

static double read_entry(const char *bytes, entry_type type) {
  const uint64_t bits = read_unsigned(bytes, type.bytes, type.is_big_endian);
  const int spare = 64 - 8 * type.bytes;
  if (type.kind == 'i') return (double)((int64_t)(bits << spare) >> spare);
  if (type.kind != 'f') return (double)bits;
  const union {
    uint64_t bits;
    double number;
  } wide = {bits};
  const union {
    uint32_t bits;
    float number;
  } narrow = {(uint32_t)bits};
  return type.bytes == 8 ? wide.number : narrow.number;
}

static const char *value_in_header(const data_file *file, const char *header, const char *name) {
  const char *entry = strstr(header, name), *at = entry ? strchr(entry, ':') : NULL;
  if (!at) fail_in_data(file, "its header has no '%s'", name);
  return at + 1 + strspn(at + 1, " ");
}

static entry_type read_type(const data_file *file, const char *header) {
  static const char *const known[] = {"f4", "f8", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "b1"};
  const char *quoted = value_in_header(file, header, "descr");
  const char *spelling =
      *quoted == '\'' || *quoted == '"' ? format("%.*s", (int)strcspn(quoted + 1, "'\""), quoted + 1) : "";
  if (!*spelling || find_word(spelling + 1, known, DG_COUNT(known)) < 0)
    fail_in_data(
        file,
        "its entries are not integers, booleans, or reals in single or double precision; save it with astype(float)");
  return (entry_type){spelling[1], spelling[2] - '0', spelling[0] == '>'};
}

static shape read_shape(const data_file *file, const char *header) {
  const char *at = value_in_header(file, header, "shape");
  shape size = SCALAR;
  for (at += strspn(at, "( "); isdigit((unsigned char)*at); at += strspn(at, "L, ")) {
    char *end;
    size = add_axis(file->work, size, strtoll(at, &end, 10));
    at = end;
  }
  if (*at != ')') fail_in_data(file, "the shape in its header is malformed");
  return size;
}

// Where the entry that is `index`-th by rows comes when the first axis varies fastest.
static int fortran_offset(shape size, int index) {
  int offset = 0;
  for (int axis = size.rank - 1; axis >= 0; index /= size.extents[axis--])
    offset = offset * size.extents[axis] + index % size.extents[axis];
  return offset;
}

number_array read_npy(data_file *file) {
  enum { VERSION = 6, HEADER_LENGTH = 8, SHORTEST = 12 };
  if (file->length < SHORTEST) fail_in_data(file, "it is cut off");
  const size_t start = HEADER_LENGTH + (file->next[VERSION] == 1 ? 2 : 4);
  const size_t end = start + read_unsigned(file->next + HEADER_LENGTH, start - HEADER_LENGTH, false);
  if (end > file->length) fail_in_data(file, "it is cut off");
  const char *header = format("%.*s", (int)(end - start), file->next + start);
  const entry_type type = read_type(file, header);
  const shape size = read_shape(file, header);
  const bool is_fortran = *value_in_header(file, header, "fortran_order") == 'T';
  if (file->length - end < (size_t)size_of(size) * type.bytes) fail_in_data(file, "it is cut off");
  double *entries = NEW(double, size_of(size));
  for (int i = 0; i < size_of(size); i++) {
    entries[i] = read_entry(file->next + end + (size_t)(is_fortran ? fortran_offset(size, i) : i) * type.bytes, type);
    if (!isfinite(entries[i])) fail_in_data(file, "entry %d, counting by rows from 0, is not a finite number", i);
  }
  return (number_array){size, entries};
}
