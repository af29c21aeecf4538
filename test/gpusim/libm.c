// libdevice's functions, as both compilers expand them, agree with the host's long double libm.
// REQUIRES: nvcc
// RUN: %{build-host}
// RUN: %{nvcc} -ptx -arch=sm_80 -lineinfo %S/Inputs/libm.cu -o %t.ptx && %t %t.ptx
// Left to contract libdevice's own arithmetic, LLVM makes powf several times less accurate.
// RUN: %{llvm-ptx} -O3 -ffp-contract=off -Xclang -mlink-builtin-bitcode -Xclang %{libdevice} \
// RUN:   %S/Inputs/libm.cu -o %t.ptx
// RUN: %t %t.ptx
#include <float.h>
#include <stdbool.h>

#include "Inputs/functions.h"
#include "Inputs/host.h"

enum { SAMPLES = 4096 };

typedef struct {
  const char *name;
  int ulps;
  long double (*unary)(long double);
  long double (*binary)(long double, long double);
} function;

#define UNARY(name, ulps) {#name, ulps, .unary = name##l},
#define BINARY(name, ulps) {#name, ulps, .binary = name##l},
static const function functions[] = {UNARY_FUNCTIONS(UNARY) BINARY_FUNCTIONS(BINARY)};

static double xs[SAMPLES], ys[SAMPLES];

// Half are modest and half span every exponent, so that the lanes of a warp take different paths.
static double random_sample(int i, int exponents) {
  return i % 2 ? 8 * drand48() - 4 : ldexp(2 * drand48() - 1, (2 * drand48() - 1) * exponents);
}

static void choose_samples(bool is_single) {
  static const double special[] = {0, -0.0, 1, -1, 0.5, -2.5, 3, 1e-40, 1e22, INFINITY, -INFINITY, NAN};
  const int n = COUNT(special), exponents = is_single ? FLT_MAX_EXP : DBL_MAX_EXP;
  for (int i = 0; i < SAMPLES; i++) {
    xs[i] = i < n * n ? special[i / n] : random_sample(i, exponents);
    ys[i] = i < n * n ? special[i % n] : random_sample(i / 2, exponents);
    if (is_single) xs[i] = (float)xs[i], ys[i] = (float)ys[i];
  }
}

static CUdeviceptr upload_samples(const double *samples, bool is_single) {
  static float singles[SAMPLES];
  for (int i = 0; i < SAMPLES; i++) singles[i] = samples[i];
  return is_single ? upload(singles, sizeof singles) : upload(samples, sizeof xs);
}

static bool agrees(double got, long double exact, int ulps, bool is_single) {
  const double rounded = is_single ? (float)exact : (double)exact;
  if (!isfinite(rounded)) return isnan(rounded) ? isnan(got) : got == rounded;
  const double least = is_single ? FLT_MIN : DBL_MIN, epsilon = is_single ? FLT_EPSILON : DBL_EPSILON;
  return fabs(got - rounded) <= ulps * ldexp(epsilon, ilogb(fmax(fabs(rounded), least)));
}

static void try_function(CUmodule module, const function *f, bool is_single) {
  static union {
    double doubles[SAMPLES];
    float singles[SAMPLES];
  } results;
  char name[32];
  snprintf(name, sizeof name, "apply_%s%s", f->name, is_single ? "f" : "");
  CUdeviceptr x = upload_samples(xs, is_single), y = upload_samples(ys, is_single), out = upload(NULL, sizeof results);
  LAUNCH(module, name, SAMPLES / 64, 64, 0, &x, &y, &out);
  DOWNLOAD(results.doubles, out);
  for (int i = 0; i < SAMPLES; i++) {
    const double got = is_single ? results.singles[i] : results.doubles[i];
    const long double exact = f->unary ? f->unary(xs[i]) : f->binary(xs[i], ys[i]);
    if (!agrees(got, exact, f->ulps, is_single))
      FAIL("%s(%a, %a) is %a, not %a", name, xs[i], ys[i], got, (double)exact);
  }
}

int main(int argc, char **argv) {
  EXPECT(argc == 2);
  open_device();
  CUmodule module = load_file(argv[1]);
  for (int is_single = 0; is_single < 2; is_single++) {
    choose_samples(is_single);
    for (int i = 0; i < COUNT(functions); i++) try_function(module, &functions[i], is_single);
  }
}
