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

const char *counted(int64_t count, const char *noun) {
  return format("%lld %s%s", (long long)count, noun, count == 1 ? "" : "s");
}
