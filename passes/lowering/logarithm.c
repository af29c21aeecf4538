// A CPU's logarithm, written out. A split form takes two at every point, and a call to the library costs twice as much,
// with the registers that it spills. It is within an ulp or two.
#include <float.h>
#include <math.h>
#include <string.h>

#include "lowering/math_library.h"

typedef struct {
  int digits, bias, terms; // the first are stored bits of the mantissa; the last, of the series
} float_format;

static float_format format_of(const emitter *e) {
  return e->machine.real_bytes == sizeof(float) ? (float_format){FLT_MANT_DIG - 1, FLT_MAX_EXP - 1, 4}
                                                : (float_format){DBL_MANT_DIG - 1, DBL_MAX_EXP - 1, 9};
}

static MlirValue emit_real_of(emitter *e, MlirValue bits) { return emit(e, "arith.bitcast", VALUES(bits), e->vector); }

// The sum of 2 z^k / (2 k + 3), as its even and odd terms, which do not wait for each other.
static MlirValue emit_series(emitter *e, MlirValue z, int terms) {
  const MlirValue square = emit_binary(e, TERM_MUL, z, z);
  MlirValue halves[2] = {0};
  for (int k = terms - 1; k >= 0; k--) {
    const MlirValue coefficient = emit_constant(e, 2.0 / (2 * k + 3));
    halves[k % 2] = halves[k % 2].ptr ? emit_multiply_add(e, halves[k % 2], square, coefficient) : coefficient;
  }
  return emit_multiply_add(e, halves[1], z, halves[0]);
}

// x = 2^k (1 + f), with 1 + f between the roots of 1/2 and 2. With s = f / (2 + f), log(1 + f) is 2 atanh(s), and its
// first term 2 s is f - s f, in which f is exact. The high part of log 2 is so short that k times it is exact too.
static MlirValue emit_log_of_normal(emitter *e, MlirValue bits, float_format real) {
  const int64_t unit = INT64_C(1) << real.digits,
                root_of_half = (real.bias - 1) * unit + (int64_t)((M_SQRT2 - 1) * (double)unit);
  const MlirValue moved = emit_on_bits(e, "arith.addi", bits, real.bias * unit - root_of_half);
  const MlirValue exponent = emit_on_bits(e, "arith.ori", emit_on_bits(e, "arith.shrui", moved, real.digits),
                                          (real.bias + real.digits) * unit);
  const MlirValue k = emit_binary(e, TERM_SUB, emit_real_of(e, exponent), emit_constant(e, (double)(unit + real.bias)));
  const MlirValue m =
      emit_real_of(e, emit_on_bits(e, "arith.addi", emit_on_bits(e, "arith.andi", moved, unit - 1), root_of_half));

  const MlirValue one = emit_constant(e, 1), f = emit_binary(e, TERM_SUB, m, one);
  const MlirValue s = emit_binary(e, TERM_DIV, f, emit_binary(e, TERM_ADD, m, one)), z = emit_binary(e, TERM_MUL, s, s);
  const MlirValue rest = emit_binary(e, TERM_SUB, emit_binary(e, TERM_MUL, z, emit_series(e, z, real.terms)), f);
  const double high = 0.693359375, low = -2.1219444005469058e-4;
  const MlirValue small = emit_multiply_add(e, k, emit_constant(e, low), emit_multiply_add(e, s, rest, f));
  return emit_multiply_add(e, k, emit_constant(e, high), small);
}

// The library has the lanes that are not positive, normal and finite. So no lane's bits depend on another's.
static MlirValue write_out_log(emitter *e, MlirValue x) {
  const float_format real = format_of(e);
  const int64_t unit = INT64_C(1) << real.digits;
  const MlirValue bits = emit_bits_of(e, x), usual = emit_log_of_normal(e, bits, real);
  const MlirValue is_odd =
      emit_compare_bits(e, IS_NOT_BELOW, emit_on_bits(e, "arith.subi", bits, unit), 2 * unit * real.bias);
  begin_if(e, emit_seldom_any(e, is_odd), TYPES(e->vector));
  begin_else(e, VALUES(emit_choice(e, is_odd, call_math_library(e, TERM_LOG, &x), usual)));
  return end_region(e, VALUES(usual)).items[0];
}

// A function with many calls one copy of the same code.
MlirValue emit_logarithm(emitter *e, MlirValue x) {
  enum { MOST_WRITTEN_OUT = 8 };
  static const char name[] = "dg.logarithm";
  if (e->logarithms++ < MOST_WRITTEN_OUT) return write_out_log(e, x);
  if (!table_find(&e->symbols, name, strlen(name))) {
    const builder caller = e->at;
    const MlirValue argument = begin_function(e, name, TYPES(e->vector), e->vector, INTERNAL).items[0];
    end_function(e, VALUES(write_out_log(e, argument)));
    e->at = caller, e->logarithms = MOST_WRITTEN_OUT;
  }
  return emit_call(e, name, VALUES(x), e->vector);
}
