// Every value is held in 64 bits. A narrower one is in the low bits, and the rest mean nothing.
#pragma once

#include <stdint.h>
#include <string.h>

static inline float as_f32(uint64_t bits) {
  const uint32_t low = bits;
  float value;
  memcpy(&value, &low, sizeof value);
  return value;
}

static inline double as_f64(uint64_t bits) {
  double value;
  memcpy(&value, &bits, sizeof value);
  return value;
}

static inline uint64_t from_f32(float value) {
  uint32_t bits;
  memcpy(&bits, &value, sizeof bits);
  return bits;
}

static inline uint64_t from_f64(double value) {
  uint64_t bits;
  memcpy(&bits, &value, sizeof bits);
  return bits;
}

static inline uint64_t low_bits(unsigned count) { return count < 64 ? (1ull << count) - 1 : ~0ull; }

static inline int64_t sign_extend(uint64_t bits, unsigned count) {
  return (int64_t)(bits << (64 - count)) >> (64 - count);
}
