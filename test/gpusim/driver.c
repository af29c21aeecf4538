// The driver's rules on initialisation, contexts, memory and handles.
// RUN: %{build-host}
// RUN: env DG_GPUSIM_DEVICES=2 DG_GPUSIM_MEMORY=4096 %t
// RUN: env DG_GPUSIM_DEVICES=0 not %t 2>&1 | FileCheck %s --check-prefix=NONE
// RUN: env DG_GPUSIM_ARCH=72 not %t 2>&1 | FileCheck %s --check-prefix=ARCH
// NONE: CUDA_ERROR_NO_DEVICE
// ARCH: DG_GPUSIM_ARCH is 72, not 70, 75, 80, 86, 89 or 90
#include <pthread.h>

#include "Inputs/host.h"

static const char store_ptx[] = ".version 7.0 .target sm_80 .address_size 64 .entry k(.param .b8 v, .param .b64 p) {"
                                "  .reg .b64 a; .reg .b16 b;"
                                "  ld.param.b64 a, [p]; ld.param.b8 b, [v]; st.global.b8 [a], b; }";

static void test_devices(void) {
  int count, major;
  EXPECT(cuDeviceGetCount(&count) == CUDA_ERROR_NOT_INITIALIZED);
  const CUresult result = cuInit(0);
  if (result != CUDA_SUCCESS) FAIL("%s", error_name(result));
  EXPECT(!cuDeviceGetCount(&count) && count == 2);
  CUdevice device;
  EXPECT(cuDeviceGet(&device, 2) == CUDA_ERROR_INVALID_DEVICE);
  EXPECT(!cuDeviceGetAttribute(&major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, 1) && major == 9);
}

static void *expect_no_context(void *unused) {
  CUdeviceptr address;
  EXPECT(cuMemAlloc_v2(&address, 8) == CUDA_ERROR_INVALID_CONTEXT);
  return unused;
}

static void test_contexts(void) {
  CUcontext first, second, current;
  EXPECT(!cuDevicePrimaryCtxRetain(&first, 0) && !cuDevicePrimaryCtxRetain(&second, 1));
  expect_no_context(NULL);
  EXPECT(!cuCtxPushCurrent_v2(first) && !cuCtxPushCurrent_v2(second));
  pthread_t thread;
  EXPECT(!pthread_create(&thread, NULL, expect_no_context, NULL) && !pthread_join(thread, NULL));

  EXPECT_OK(cuDevicePrimaryCtxRelease_v2(1));
  EXPECT(cuCtxSynchronize() == CUDA_ERROR_CONTEXT_IS_DESTROYED);
  EXPECT(!cuCtxPopCurrent_v2(&current) && current == second);
  EXPECT(!cuCtxGetCurrent(&current) && current == first);
}

static void test_memory(void) {
  CUdeviceptr a, b;
  EXPECT(cuMemAlloc_v2(&a, 0) == CUDA_ERROR_INVALID_VALUE);
  EXPECT(!cuMemAlloc_v2(&a, 4000) && a % 256 == 0);
  EXPECT(cuMemAlloc_v2(&b, 97) == CUDA_ERROR_OUT_OF_MEMORY);
  EXPECT_OK(cuMemAlloc_v2(&b, 96));

  double doubles[2];
  float floats[2];
  DOWNLOAD(doubles, a);
  DOWNLOAD(floats, a);
  EXPECT(isnan(doubles[1]) && isnan(floats[0]) && isnan(floats[1]));

  char text[4];
  EXPECT(!cuMemcpyHtoD_v2(a + 3996, "abc", 4) && !cuMemcpyDtoD_v2(b, a + 3996, 4) && !cuMemsetD8_v2(b + 1, '-', 1));
  DOWNLOAD(text, b);
  EXPECT(!strcmp(text, "a-c"));
  EXPECT(cuMemcpyHtoD_v2(a + 3997, "abc", 4) == CUDA_ERROR_INVALID_VALUE);
  EXPECT(cuMemsetD8_v2(b - 1, 0, 1) == CUDA_ERROR_INVALID_VALUE);
  EXPECT(cuMemFree_v2(a + 8) == CUDA_ERROR_INVALID_VALUE);
  EXPECT(!cuMemFree_v2(a) && cuMemFree_v2(a) == CUDA_ERROR_INVALID_VALUE);
}

static void test_modules(void) {
  char log[128];
  CUmodule module;
  CUjit_option options[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
  void *values[] = {log, (void *)128};
  EXPECT(cuModuleLoadDataEx(&module, "not PTX", 2, options, values) == CUDA_ERROR_INVALID_PTX);
  EXPECT(strstr(log, "expected '.version', found 'not'"));

  EXPECT_OK(cuModuleLoadDataEx(&module, store_ptx, 2, options, values));
  CUfunction kernel = find_kernel(module, "k"), other;
  EXPECT(cuModuleGetFunction(&other, module, "other") == CUDA_ERROR_NOT_FOUND);

  struct {
    char value;
    CUdeviceptr address;
  } packed = {42, upload(NULL, 1)};
  void *extra[] = {(void *)1, &packed, (void *)2, &(size_t){sizeof packed}, NULL};
  EXPECT_OK(cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, NULL, NULL, extra));
  char stored[1];
  DOWNLOAD(stored, packed.address);
  EXPECT(stored[0] == 42);

  EXPECT_OK(cuModuleUnload(module));
  EXPECT(cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, NULL, NULL, extra) == CUDA_ERROR_INVALID_HANDLE);
}

static void test_use_after_free(void) {
  CUmodule module;
  EXPECT_OK(cuModuleLoadData(&module, store_ptx));
  CUdeviceptr freed = upload(NULL, 1);
  EXPECT_OK(cuMemFree_v2(freed));
  const CUdeviceptr fresh = upload(NULL, 1);
  char value = 0;
  LAUNCH(module, "k", 1, 1, 0, &value, &freed);
  EXPECT(cuMemcpyDtoH_v2(&value, fresh, 1) == CUDA_ERROR_ILLEGAL_ADDRESS);
}

int main(void) {
  test_devices();
  test_contexts();
  test_memory();
  test_modules();
  test_use_after_free();
}
