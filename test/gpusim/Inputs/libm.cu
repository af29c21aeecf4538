// A kernel for each function of libdevice, in each precision. nvcc declares the functions itself.
#include "functions.h"

#ifdef __NVCC__
#define DECLARE(T, name, ...)
#define LIBDEVICE(name) name
#else
#define DECLARE(T, name, ...) extern "C" __device__ T __nv_##name(__VA_ARGS__);
#define LIBDEVICE(name) __nv_##name
#endif

#define KERNEL(T, name, ...)                                                                                           \
  extern "C" __global__ void apply_##name(const T *xs, const T *ys, T *out) {                                          \
    const int i = blockIdx.x * blockDim.x + threadIdx.x;                                                               \
    out[i] = LIBDEVICE(name)(__VA_ARGS__);                                                                             \
  }

#define UNARY_IN(T, name) DECLARE(T, name, T) KERNEL(T, name, xs[i])
#define BINARY_IN(T, name) DECLARE(T, name, T, T) KERNEL(T, name, xs[i], ys[i])
#define UNARY(name, ulps) UNARY_IN(double, name) UNARY_IN(float, name##f)
#define BINARY(name, ulps) BINARY_IN(double, name) BINARY_IN(float, name##f)

UNARY_FUNCTIONS(UNARY)
BINARY_FUNCTIONS(BINARY)
