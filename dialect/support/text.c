#include "support/text.h"

#include <stdio.h>
#include <string.h>

static char *make_room(text *out, size_t extra) {
  if (out->length + extra + 1 > out->capacity) {
    out->capacity = 2 * out->length + extra + 1;
    out->bytes = memcpy(NEW(char, out->capacity), text_string(out), out->length);
  }
  out->length += extra;
  return out->bytes + out->length - extra;
}

void text_append(text *out, const void *bytes, size_t length) {
  if (length) memcpy(make_room(out, length), bytes, length);
}

void text_vprint(text *out, const char *pattern, va_list arguments) {
  va_list again;
  va_copy(again, arguments);
  const size_t length = vsnprintf(NULL, 0, pattern, again);
  va_end(again);
  vsnprintf(make_room(out, length), length + 1, pattern, arguments);
}

void text_print(text *out, const char *pattern, ...) {
  va_list arguments;
  va_start(arguments, pattern);
  text_vprint(out, pattern, arguments);
  va_end(arguments);
}

const char *text_string(const text *in) { return in->bytes ? in->bytes : ""; }

const char *format(const char *pattern, ...) { return FORMAT_ARGUMENTS(pattern); }

int decode_character(const char *bytes, uint32_t *character) {
  static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
  const unsigned char lead = bytes[0];
  *character = lead;
  if (lead < 0x80) return 1;
  if (lead < 0xC0 || lead >= 0xF8) return 0;
  const int length = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
  uint32_t code = lead & (0x7F >> length);
  for (int i = 1; i < length; i++) {
    if ((bytes[i] & 0xC0) != 0x80) return 0;
    code = code << 6 | (bytes[i] & 0x3F);
  }
  *character = code;
  const bool is_surrogate = code >= 0xD800 && code <= 0xDFFF;
  return code < smallest[length] || code > 0x10FFFF || is_surrogate ? 0 : length;
}

int text_width(const char *string) {
  int width = 0;
  for (; *string; string++) width += (*string & 0xC0) != 0x80;
  return width;
}

// Exported names depend on this table, so it never changes. Latin, Greek, Cyrillic, kana, Han and Hangul.
static bool is_letter_in_c(uint32_t c) {
  static const uint32_t ranges[][2] = {{0, 0x7F},        {0xC0, 0xD6},     {0xD8, 0xF6},    {0xF8, 0x24F},
                                       {0x391, 0x3A1},   {0x3A3, 0x3F5},   {0x400, 0x481},  {0x3041, 0x3096},
                                       {0x30A1, 0x30FA}, {0x4E00, 0x9FA5}, {0xAC00, 0xD7A3}};
  for (int i = 0; i < DG_COUNT(ranges); i++)
    if (c >= ranges[i][0] && c <= ranges[i][1]) return true;
  return false;
}

const char *c_spelling(const char *name) {
  text out = {0};
  for (int length; *name; name += length) {
    uint32_t c;
    length = decode_character(name, &c);
    if (length && is_letter_in_c(c))
      text_append(&out, name, length);
    else
      text_print(&out, "u%04X_", c);
    length = DG_MAX(length, 1);
  }
  return text_string(&out);
}

const char *join_words(string_list words) {
  text out = {0};
  for (int64_t i = 0; i < words.count; i++)
    text_print(&out, "%s%s", i == 0 ? "" : i + 1 < words.count ? ", " : " and ", words.items[i]);
  return text_string(&out);
}

int find_word(const char *word, const char *const *words, int count) {
  for (int i = 0; i < count; i++)
    if (words[i] && strcmp(word, words[i]) == 0) return i;
  return -1;
}
