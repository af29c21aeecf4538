// What each computing instruction computes ("Instruction Set"), as one table. Approximate instructions are correctly
// rounded, or nearly, which is within every error bound that the manual gives.
#include <float.h>
#include <math.h>

#include "decode/decoder.h"
#include "support/bits.h"

typedef int8_t s8;
typedef int16_t s16;
typedef int32_t s32;
typedef int64_t s64;
typedef uint8_t u8;
typedef uint16_t u16, b16;
typedef uint32_t u32, b32;
typedef uint64_t u64, b64, pred;
typedef float f32;
typedef double f64;

static u64 reverse_bits(u64 a, int width) { return __builtin_bitreverse64(a) >> (64 - width); }
static int bit_length(u64 a) { return a ? 64 - __builtin_clzll(a) : 0; }

// `a` is extended to 64 bits already.
static u64 extract_field(u64 a, u8 position, u8 length, bool is_signed) {
  if (!length) return 0;
  if (is_signed) return sign_extend((s64)a >> DG_MIN(position, 63), DG_MIN(length, 64));
  return position < 64 ? a >> position & low_bits(length) : 0;
}

static u64 insert_field(u64 field, u64 into, u8 position, u8 length) {
  if (position >= 64) return into;
  const u64 mask = low_bits(length) << position;
  return (into & ~mask) | (field << position & mask);
}

static u64 concatenate(u32 low, u32 high) { return (u64)high << 32 | low; }

// Each nibble of `selector` picks a byte, or with its top bit that byte's sign.
static u32 permute_bytes(u64 bytes, u32 selector) {
  u32 result = 0;
  for (int i = 0; i < 4; i++, selector >>= 4) {
    const u8 byte = bytes >> 8 * (selector & 7);
    result |= (u32)(selector & 8 ? 0xff * (byte >> 7) : byte) << 8 * i;
  }
  return result;
}

static u32 look_up_bits(u32 a, u32 b, u32 c, u8 truth_table) {
  u32 result = 0;
  for (int i = 0; i < 8; i++)
    if (truth_table >> i & 1) result |= (i & 4 ? a : ~a) & (i & 2 ? b : ~b) & (i & 1 ? c : ~c);
  return result;
}

// A NaN loses to a number, and -0 is less than +0.
static f64 minimum(f64 a, f64 b) { return isnan(b) || a < b || (a == b && signbit(a)) ? a : b; }
static f64 maximum(f64 a, f64 b) { return isnan(b) || a > b || (a == b && !signbit(a)) ? a : b; }

// The f64 approximations that flush read only the upper half of their source, and write only that of their result.
static f64 coarse(f64 a) {
  if (isnan(a)) return a;
  return fabs(a) < DBL_MIN ? copysign(0, a) : as_f64(from_f64(a) & ~low_bits(32));
}

#define WIDTH(T) (8 * (int)sizeof(T))
#define IS_SIGNED(T) ((T)(-1) < (T)1)
#define GREATEST(T) low_bits(WIDTH(T) - IS_SIGNED(T))
#define LEAST(T) (IS_SIGNED(T) ? ~GREATEST(T) : 0)

// Each entry is X(identifier, opcode, type, sources, value). In the value, a, b and c are the sources as that type, and
// A, B, C and D are their raw bits.
// clang-format off

#define ANY_TYPE(X, T) \
  X(mov,  "mov." #T,  T, 1, A) \
  X(selp, "selp." #T, T, 3, C & 1 ? A : B) \
  X(eq,   "setp.eq." #T, T, 2, a == b)

#define ORDERED(X, T) \
  X(lt, "setp.lt." #T, T, 2, a < b) \
  X(le, "setp.le." #T, T, 2, a <= b) \
  X(gt, "setp.gt." #T, T, 2, a > b) \
  X(ge, "setp.ge." #T, T, 2, a >= b)

#define LOGICAL(X, T) \
  X(and, "and." #T, T, 2, A & B) \
  X(or,  "or." #T,  T, 2, A | B) \
  X(xor, "xor." #T, T, 2, A ^ B) \
  X(not, "not." #T, T, 1, ~A)

#define BITS(X, T) ANY_TYPE(X, T) LOGICAL(X, T) \
  X(ne,   "setp.ne." #T, T, 2, a != b) \
  X(cnot, "cnot." #T,    T, 1, !a) \
  X(shl,  "shl." #T,     T, 2, (u32)B < 64 ? A << (u32)B : 0) \
  X(shr,  "shr." #T,     T, 2, (u32)B < 64 ? (u64)a >> (u32)B : 0)

#define LONG_BITS(X, T) BITS(X, T) \
  X(popc, "popc." #T, T, 1, __builtin_popcountll(a)) \
  X(clz,  "clz." #T,  T, 1, WIDTH(T) - bit_length(a)) \
  X(brev, "brev." #T, T, 1, reverse_bits(a, WIDTH(T))) \
  X(bfi,  "bfi." #T,  T, 4, insert_field(A, B, C, D))

// W is twice as wide as T. The manual leaves division by zero unspecified.
#define INTEGER(X, T, W) ANY_TYPE(X, T) ORDERED(X, T) \
  X(ne,     "setp.ne." #T, T, 2, a != b) \
  X(add,    "add." #T,     T, 2, A + B) \
  X(sub,    "sub." #T,     T, 2, A - B) \
  X(mul_lo, "mul.lo." #T,  T, 2, (T)(A * B)) \
  X(mad_lo, "mad.lo." #T,  T, 3, (T)(A * B + C)) \
  X(mul_hi, "mul.hi." #T,  T, 2, (u64)((W)a * b >> WIDTH(T))) \
  X(mad_hi, "mad.hi." #T,  T, 3, (u64)((W)a * b >> WIDTH(T)) + C) \
  X(div,    "div." #T,     T, 2, !b ? ~0ull : IS_SIGNED(T) && b == (T)-1 ? -A : (u64)(a / b)) \
  X(rem,    "rem." #T,     T, 2, !b ? ~0ull : IS_SIGNED(T) && b == (T)-1 ? 0 : (u64)(a % b)) \
  X(min,    "min." #T,     T, 2, a < b ? a : b) \
  X(max,    "max." #T,     T, 2, a > b ? a : b)

#define SIGNED(X, T, W) INTEGER(X, T, W) \
  X(neg, "neg." #T, T, 1, -A) \
  X(abs, "abs." #T, T, 1, a < 0 ? -A : A) \
  X(shr, "shr." #T, T, 2, a >> DG_MIN((u32)B, WIDTH(T) - 1u))

#define UNSIGNED(X, T, W) INTEGER(X, T, W) \
  X(lo,  "setp.lo." #T, T, 2, a < b) \
  X(ls,  "setp.ls." #T, T, 2, a <= b) \
  X(hi,  "setp.hi." #T, T, 2, a > b) \
  X(hs,  "setp.hs." #T, T, 2, a >= b) \
  X(shr, "shr." #T,     T, 2, (u32)B < 64 ? (u64)a >> (u32)B : 0)

#define WIDENING(X, T, W) \
  X(mul_wide, "mul.wide." #T, T, 2, (W)a * b) \
  X(mad_wide, "mad.wide." #T, T, 3, (u64)((W)a * b) + C)

// U is the unsigned type as wide as T.
#define LONG_INTEGER(X, T, U) \
  X(bfe,    "bfe." #T,     T, 3, extract_field(a, B, C, IS_SIGNED(T))) \
  X(bfind,  "bfind." #T,   T, 1, bit_length(IS_SIGNED(T) && (s64)a < 0 ? ~(u64)a : (u64)a) - 1) \
  X(carry,  "@carry." #T,  T, 3, (u64)(((__uint128_t)(U)A + (U)B + (C & 1)) >> WIDTH(T))) \
  X(borrow, "@borrow." #T, T, 3, (U)A < (__uint128_t)(U)B + (C & 1))

// @clamp takes a whole f64, and what a NaN becomes.
#define CONVERTIBLE(X, T) \
  X(extend, "@extend." #T, T, 1, a) \
  X(clamp,  "@clamp." #T,  T, 2, isnan(as_f64(A))                 ? B \
                                 : as_f64(A) >= (f64)GREATEST(T)   ? GREATEST(T) \
                                 : as_f64(A) <= (f64)(s64)LEAST(T) ? LEAST(T) : (u64)(T)as_f64(A))

// F is the suffix of libm's functions.
#define FLOAT(X, T, F) ANY_TYPE(X, T) ORDERED(X, T) \
  X(ne,  "setp.ne." #T,  T, 2, a < b || a > b) \
  X(equ, "setp.equ." #T, T, 2, !(a < b || a > b)) \
  X(neu, "setp.neu." #T, T, 2, a != b) \
  X(ltu, "setp.ltu." #T, T, 2, !(a >= b)) \
  X(leu, "setp.leu." #T, T, 2, !(a > b)) \
  X(gtu, "setp.gtu." #T, T, 2, !(a <= b)) \
  X(geu, "setp.geu." #T, T, 2, !(a < b)) \
  X(num, "setp.num." #T, T, 2, !isunordered(a, b)) \
  X(nan, "setp.nan." #T, T, 2, !!isunordered(a, b)) \
  X(finite,     "testp.finite." #T,     T, 1, !!isfinite(a)) \
  X(infinite,   "testp.infinite." #T,   T, 1, !!isinf(a)) \
  X(number,     "testp.number." #T,     T, 1, !isnan(a)) \
  X(notanumber, "testp.notanumber." #T, T, 1, !!isnan(a)) \
  X(normal,     "testp.normal." #T,     T, 1, isnormal(a) || a == 0) \
  X(subnormal,  "testp.subnormal." #T,  T, 1, fpclassify(a) == FP_SUBNORMAL) \
  X(add,      "add." #T,          T, 2, a + b) \
  X(sub,      "sub." #T,          T, 2, a - b) \
  X(mul,      "mul." #T,          T, 2, a * b) \
  X(div,      "div." #T,          T, 2, a / b) \
  X(fma,      "fma." #T,          T, 3, fma##F(a, b, c)) \
  X(mad,      "mad." #T,          T, 3, fma##F(a, b, c)) \
  X(neg,      "neg." #T,          T, 1, -a) \
  X(abs,      "abs." #T,          T, 1, fabs##F(a)) \
  X(copysign, "copysign." #T,     T, 2, copysign##F(b, a)) \
  X(min,      "min." #T,          T, 2, (T)minimum(a, b)) \
  X(max,      "max." #T,          T, 2, (T)maximum(a, b)) \
  X(rcp,      "rcp." #T,          T, 1, 1 / a) \
  X(sqrt,     "sqrt." #T,         T, 1, sqrt##F(a)) \
  X(rsqrt,    "rsqrt.approx." #T, T, 1, (T)(1 / sqrt((f64)a))) \
  X(saturate, "@saturate." #T,    T, 1, a > 0 ? DG_MIN(a, 1) : 0) \
  X(of_s64,   "@" #T ".s64",      T, 1, (T)(s64)A) \
  X(of_u64,   "@" #T ".u64",      T, 1, (T)A)

#define SINGLE_TYPE(X) \
  X(mov,         "mov.pred",             pred, 1, A) \
  X(shf_l_wrap,  "shf.l.wrap.b32",       b32, 3, concatenate(a, b) << (c & 31) >> 32) \
  X(shf_r_wrap,  "shf.r.wrap.b32",       b32, 3, concatenate(a, b) >> (c & 31)) \
  X(shf_l_clamp, "shf.l.clamp.b32",      b32, 3, concatenate(a, b) << DG_MIN(c, 32) >> 32) \
  X(shf_r_clamp, "shf.r.clamp.b32",      b32, 3, concatenate(a, b) >> DG_MIN(c, 32)) \
  X(prmt,        "prmt.b32",             b32, 3, permute_bytes(concatenate(a, b), c)) \
  X(lop3,        "lop3.b32",             b32, 4, look_up_bits(a, b, c, D)) \
  X(shiftamt,    "bfind.shiftamt.u32",   u32, 1, a ? 32 - bit_length(a) : -1) \
  X(shiftamt,    "bfind.shiftamt.u64",   u64, 1, a ? 64 - bit_length(a) : -1) \
  X(mul24,       "mul24.lo.u32",         u32, 2, (A & low_bits(24)) * (B & low_bits(24))) \
  X(mul24,       "mul24.lo.s32",         s32, 2, sign_extend(A, 24) * sign_extend(B, 24)) \
  X(add_sat,     "add.sat.s32",          s32, 2, __builtin_elementwise_add_sat(a, b)) \
  X(sub_sat,     "sub.sat.s32",          s32, 2, __builtin_elementwise_sub_sat(a, b)) \
  X(addc,        "@addc",                u64, 3, A + B + (C & 1)) \
  X(subc,        "@subc",                u64, 3, A - B - (C & 1)) \
  X(min_nan,     "min.NaN.f32",          f32, 2, isunordered(a, b) ? NAN : (f32)minimum(a, b)) \
  X(max_nan,     "max.NaN.f32",          f32, 2, isunordered(a, b) ? NAN : (f32)maximum(a, b)) \
  X(div_full,    "div.full.f32",         f32, 2, a / b) \
  X(div_approx,  "div.approx.f32",       f32, 2, fabsf(b) > 0x1p126f ? a * copysignf(0, b) : a / b) \
  X(rcp_approx,  "rcp.approx.f32",       f32, 1, 1 / a) \
  X(sqrt_approx, "sqrt.approx.f32",      f32, 1, sqrtf(a)) \
  X(sin,         "sin.approx.f32",       f32, 1, sinf(a)) \
  X(cos,         "cos.approx.f32",       f32, 1, cosf(a)) \
  X(lg2,         "lg2.approx.f32",       f32, 1, log2f(a)) \
  X(ex2,         "ex2.approx.f32",       f32, 1, exp2f(a)) \
  X(tanh,        "tanh.approx.f32",      f32, 1, tanhf(a)) \
  X(flush,       "@flush",               f32, 1, fabsf(a) < FLT_MIN ? copysignf(0, a) : a) \
  X(widen,       "@widen",               f32, 1, (f64)a) \
  X(rcp_ftz,     "rcp.approx.ftz.f64",   f64, 1, coarse(1 / coarse(a))) \
  X(rsqrt_ftz,   "rsqrt.approx.ftz.f64", f64, 1, coarse(1 / sqrt(coarse(a)))) \
  X(narrow,      "@narrow",              f64, 1, (f32)a) \
  X(rni,         "@rni",                 f64, 1, rint(a)) \
  X(rzi,         "@rzi",                 f64, 1, trunc(a)) \
  X(rmi,         "@rmi",                 f64, 1, floor(a)) \
  X(rpi,         "@rpi",                 f64, 1, ceil(a))

#define OPERATIONS(X) \
  LOGICAL(X, pred) BITS(X, b16) LONG_BITS(X, b32) LONG_BITS(X, b64) \
  SIGNED(X, s16, s32) SIGNED(X, s32, s64) SIGNED(X, s64, __int128_t) \
  UNSIGNED(X, u16, u32) UNSIGNED(X, u32, u64) UNSIGNED(X, u64, __uint128_t) \
  WIDENING(X, s16, s32) WIDENING(X, s32, s64) WIDENING(X, u16, u32) WIDENING(X, u32, u64) \
  LONG_INTEGER(X, s32, u32) LONG_INTEGER(X, s64, u64) LONG_INTEGER(X, u32, u32) LONG_INTEGER(X, u64, u64) \
  CONVERTIBLE(X, s8) CONVERTIBLE(X, s16) CONVERTIBLE(X, s32) CONVERTIBLE(X, s64) \
  CONVERTIBLE(X, u8) CONVERTIBLE(X, u16) CONVERTIBLE(X, u32) CONVERTIBLE(X, u64) \
  FLOAT(X, f32, f) FLOAT(X, f64, ) SINGLE_TYPE(X)

static u64 unchanged(u64 bits) { return bits; }
#define AS(T, bits) ((T)_Generic((T)0, f32: as_f32, f64: as_f64, default: unchanged)(bits))
#define BITS_OF(value) _Generic(value, f32: from_f32, f64: from_f64, default: unchanged)(value)

// A result overlaps a source only lane for lane, so the loop is safe to vectorise.
#define DEFINE(identifier, opcode, T, arity, value) \
  static void identifier##_##T(u64 *result, const u64 *as, const u64 *bs, const u64 *cs, const u64 *ds) { \
    _Pragma("clang loop vectorize(assume_safety)") \
    for (int lane = 0; lane < WARP_SIZE; lane++) { \
      __attribute__((unused)) const u64 A = as[lane], B = bs[lane], C = cs[lane], D = ds[lane]; \
      __attribute__((unused)) const T a = AS(T, A), b = AS(T, B), c = AS(T, C); \
      result[lane] = BITS_OF(value); \
    } \
  }
#define ENTRY(identifier, opcode, T, arity, value) {opcode, arity, identifier##_##T},
// clang-format on

OPERATIONS(DEFINE)

const operation operations[] = {OPERATIONS(ENTRY)};
const int operation_count = DG_COUNT(operations);
