#include "support/unicode.h"

#include <iconv.h>
#include <string.h>

#include "support/text.h"

int decode_character(const char *bytes, uint32_t *character) {
  *character = (unsigned char)*bytes;
  if (*character < 0x80) return 1;
  static _Thread_local iconv_t decoder;
  if (!decoder) decoder = iconv_open("WCHAR_T", "UTF-8"); // glibc's wchar_t is a code point in any locale
  char *in = (char *)bytes, *out = (char *)character;
  iconv(decoder, &in, &(size_t){strnlen(bytes, 4)}, &out, &(size_t){sizeof *character});
  return *character > 0x10FFFF ? 0 : (int)(in - bytes); // glibc goes on past the end of Unicode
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
