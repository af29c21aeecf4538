// The functions of math.h that libm.c tries, each with the error it allows, in units in the last place.
#pragma once

// clang-format off
#define UNARY_FUNCTIONS(X) \
  X(sqrt, 1) X(cbrt, 4) X(exp, 2) X(exp2, 2) X(exp10, 3) X(expm1, 2) X(log, 2) X(log2, 2) X(log10, 3) X(log1p, 2) \
  X(sin, 2) X(cos, 2) X(tan, 4) X(asin, 3) X(acos, 3) X(atan, 3) \
  X(sinh, 4) X(cosh, 3) X(tanh, 3) X(asinh, 4) X(acosh, 4) X(atanh, 4) X(erf, 3) X(erfc, 6) X(tgamma, 12) \
  X(round, 0) X(floor, 0) X(ceil, 0) X(trunc, 0) X(rint, 0) X(fabs, 0) X(logb, 0)

#define BINARY_FUNCTIONS(X) \
  X(pow, 4) X(atan2, 3) X(hypot, 3) X(fmod, 0) X(remainder, 0) X(copysign, 0) X(fmin, 0) X(fmax, 0) X(fdim, 1)
// clang-format on
