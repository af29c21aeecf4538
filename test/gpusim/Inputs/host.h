// The host side of the simulator's tests. The first expectation that fails ends the test.
#pragma once

#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../libcuda/cuda.h"

#define FAIL(...)                                                                                                      \
  (fprintf(stderr, "%s:%d: ", __FILE__, __LINE__), fprintf(stderr, __VA_ARGS__), fputc('\n', stderr), exit(1))
#define EXPECT(condition) ((condition) ? (void)0 : FAIL("expected %s", #condition))
#define EXPECT_OK(call) EXPECT((call) == CUDA_SUCCESS)
#define COUNT(array) ((int)(sizeof(array) / sizeof(array)[0]))

static inline void open_device(void) {
  CUcontext context;
  EXPECT_OK(cuInit(0));
  EXPECT_OK(cuDevicePrimaryCtxRetain(&context, 0));
  EXPECT_OK(cuCtxSetCurrent(context));
}

static inline CUmodule load_file(const char *path) {
  static char text[1 << 22];
  FILE *file = fopen(path, "r");
  EXPECT(file);
  text[fread(text, 1, sizeof text - 1, file)] = '\0';
  fclose(file);
  CUmodule module;
  EXPECT_OK(cuModuleLoadData(&module, text));
  return module;
}

static inline CUfunction find_kernel(CUmodule module, const char *name) {
  CUfunction kernel;
  EXPECT_OK(cuModuleGetFunction(&kernel, module, name));
  return kernel;
}

// Zeros if `data` is NULL.
static inline CUdeviceptr upload(const void *data, size_t bytes) {
  CUdeviceptr address;
  EXPECT_OK(cuMemAlloc_v2(&address, bytes));
  EXPECT_OK(data ? cuMemcpyHtoD_v2(address, data, bytes) : cuMemsetD8_v2(address, 0, bytes));
  return address;
}

#define DOWNLOAD(array, address) EXPECT_OK(cuMemcpyDtoH_v2(array, address, sizeof(array)))

// A one-dimensional launch. The remaining arguments point to the kernel's.
#define LAUNCH(module, name, blocks, threads, shared_bytes, ...)                                                       \
  EXPECT_OK(cuLaunchKernel(find_kernel(module, name), blocks, 1, 1, threads, 1, 1, shared_bytes, NULL,                 \
                           (void *[]){__VA_ARGS__}, NULL))

static inline const char *error_name(CUresult error) {
  const char *name;
  EXPECT_OK(cuGetErrorName(error, &name));
  return name;
}
