// UTF-8, and how a name is spelt in C.
#pragma once

#include <stdint.h>

// The bytes in the character at `bytes`, or 0 if they are not UTF-8.
int decode_character(const char *bytes, uint32_t *character);

// In characters of UTF-8.
int text_width(const char *string);

// A program's name as part of a C or C++ name. Letters of the common alphabets stay; `∇u` becomes `u2207_u`.
const char *c_spelling(const char *name);
