// Strings that grow. A text starts as {0}.
#pragma once

#include <stdarg.h>
#include <stdbool.h>

#include "support/memory.h"

typedef struct {
  char *bytes;
  size_t length, capacity;
} text;

void text_append(text *out, const void *bytes, size_t length);
__attribute__((format(printf, 2, 3))) void text_print(text *out, const char *pattern, ...);
__attribute__((format(printf, 2, 0))) void text_vprint(text *out, const char *pattern, va_list arguments);

// NUL-terminated, and valid until the text next grows.
const char *text_string(const text *in);

__attribute__((format(printf, 1, 2))) const char *format(const char *pattern, ...);

// Inside a variadic function: its `pattern` and the arguments after it, formatted.
#define FORMAT_ARGUMENTS(pattern)                                                                                      \
  ({                                                                                                                   \
    text formatted_ = {0};                                                                                             \
    va_list arguments_;                                                                                                \
    va_start(arguments_, pattern);                                                                                     \
    text_vprint(&formatted_, pattern, arguments_);                                                                     \
    va_end(arguments_);                                                                                                \
    text_string(&formatted_);                                                                                          \
  })

// "1 row", "2 rows".
const char *counted(int64_t count, const char *noun);

// "a", "a and b", "a, b and c".
const char *join_words(string_list words);

// The index of `word` in `words`, which may have gaps, or -1.
int find_word(const char *word, const char *const *words, int count);
