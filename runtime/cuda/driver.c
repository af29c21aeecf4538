#include "cuda/driver.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <stdio.h>
#include <threads.h>

#include "base/arena.h"
#include "base/error.h"

// From cuda.h. A CUresult is an int, a CUdevice an int, and the handles and device addresses are pointer-sized.
enum { OUT_OF_MEMORY = 2, MAX_DYNAMIC_SHARED_SIZE_BYTES = 8 };
enum { MULTIPROCESSOR_COUNT = 16, COMPUTE_CAPABILITY_MAJOR = 75, COMPUTE_CAPABILITY_MINOR = 76 };

#define DRIVER_FUNCTIONS(X)                                                                                            \
  X(cuInit, unsigned)                                                                                                  \
  X(cuGetErrorName, int, const char **)                                                                                \
  X(cuGetErrorString, int, const char **)                                                                              \
  X(cuDeviceGetCount, int *)                                                                                           \
  X(cuDeviceGet, int *, int)                                                                                           \
  X(cuDeviceGetAttribute, int *, int, int)                                                                             \
  X(cuDevicePrimaryCtxRetain, void **, int)                                                                            \
  X(cuCtxGetCurrent, void **)                                                                                          \
  X(cuCtxGetDevice, int *)                                                                                             \
  X(cuCtxPushCurrent_v2, void *)                                                                                       \
  X(cuCtxPopCurrent_v2, void **)                                                                                       \
  X(cuCtxSynchronize, void)                                                                                            \
  X(cuMemAlloc_v2, void **, size_t)                                                                                    \
  X(cuMemFree_v2, void *)                                                                                              \
  X(cuMemsetD8_v2, void *, unsigned char, size_t)                                                                      \
  X(cuMemcpyHtoD_v2, void *, const void *, size_t)                                                                     \
  X(cuMemcpyDtoH_v2, void *, const void *, size_t)                                                                     \
  X(cuModuleLoadData, void **, const void *)                                                                           \
  X(cuModuleUnload, void *)                                                                                            \
  X(cuModuleGetFunction, void **, void *, const char *)                                                                \
  X(cuFuncSetAttribute, void *, int, int)                                                                              \
  X(cuLaunchKernel, void *, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, void *, void **,     \
    void **)

// The context is retained for the life of the process, since a field may outlive every plan.
static struct {
#define DECLARE(name, ...) int (*name)(__VA_ARGS__); // NOLINT(bugprone-macro-parentheses)
  DRIVER_FUNCTIONS(DECLARE)
  int device_count; // 0 if the driver could not be opened
  char why_not[400];
  mtx_t choosing; // the rest is written once, under this
  void *context;
  int ordinal, multiprocessors, major, minor;
  atomic_bool has_started, was_set; // the second: by dg_set_device
} driver;

static dg_status check(int result, const char *call) {
  if (!result) return DG_OK;
  const char *name = NULL, *meaning = NULL;
  driver.cuGetErrorName(result, &name);
  driver.cuGetErrorString(result, &meaning);
  return dg_fail(result == OUT_OF_MEMORY ? DG_ERROR_MEMORY : DG_ERROR_DEVICE,
                 "the CUDA driver's %s failed with %s (%s)", call, name ? name : "an unknown error",
                 meaning ? meaning : "no more is known");
}

#define CALL(name, ...) check(driver.name(__VA_ARGS__), #name)

dg_status dg_cuda_enter(void) { return CALL(cuCtxPushCurrent_v2, driver.context); }

dg_status dg_cuda_leave(dg_status so_far) {
  void *popped = NULL;
  const int result = driver.cuCtxPopCurrent_v2(&popped);
  return so_far ? so_far : check(result, "cuCtxPopCurrent");
}

#define IN_CONTEXT(work) (dg_cuda_enter() ? DG_ERROR_DEVICE : dg_cuda_leave(work))

static dg_status open_driver(void) {
  static const char *const names[] = {
#define NAME(name, ...) #name,
      DRIVER_FUNCTIONS(NAME)};
  void **const functions[] = {
#define ADDRESS(name, ...) (void **)&driver.name,
      DRIVER_FUNCTIONS(ADDRESS)};
  void *library = dlopen("libcuda.so.1", RTLD_NOW);
  if (!library) return dg_fail(DG_ERROR_DEVICE, "NVIDIA's driver could not be loaded (%s)", dlerror());
  for (int i = 0; i < DG_COUNT(names); i++) {
    *functions[i] = dlsym(library, names[i]);
    if (!*functions[i]) return dg_fail(DG_ERROR_DEVICE, "NVIDIA's driver is too old: it has no %s", names[i]);
  }
  int count = 0;
  if (CALL(cuInit, 0) || CALL(cuDeviceGetCount, &count)) return DG_ERROR_DEVICE;
  driver.device_count = count;
  return count ? DG_OK : dg_fail(DG_ERROR_DEVICE, "NVIDIA's driver finds no device");
}

static void open_once(void) {
  mtx_init(&driver.choosing, mtx_plain);
  if (open_driver() != DG_OK) snprintf(driver.why_not, sizeof driver.why_not, "%s", dg_error());
}

static bool is_open(void) {
  static once_flag once = ONCE_FLAG_INIT;
  call_once(&once, open_once);
  return driver.device_count > 0;
}

// Choosing the device -------------------------------------------------------------------------------------------------

static dg_status take_device(int ordinal) {
  int device = 0;
  if (CALL(cuDeviceGet, &device, ordinal) ||
      CALL(cuDeviceGetAttribute, &driver.multiprocessors, MULTIPROCESSOR_COUNT, device) ||
      CALL(cuDeviceGetAttribute, &driver.major, COMPUTE_CAPABILITY_MAJOR, device) ||
      CALL(cuDeviceGetAttribute, &driver.minor, COMPUTE_CAPABILITY_MINOR, device) ||
      CALL(cuDevicePrimaryCtxRetain, &driver.context, device))
    return DG_ERROR_DEVICE;
  driver.ordinal = ordinal;
  driver.has_started = true;
  return DG_OK;
}

// Only the first device is kept, so that every field is where every plan can reach it.
static dg_status start_on(int ordinal) {
  mtx_lock(&driver.choosing);
  const dg_status status = driver.has_started ? DG_OK : take_device(ordinal);
  mtx_unlock(&driver.choosing);
  return status;
}

// That of the calling thread's context, which cudaSetDevice sets. Without a context, `ordinal` is left alone.
static dg_status find_current_device(int *ordinal) {
  void *context = NULL;
  int current = 0;
  dg_status status = CALL(cuCtxGetCurrent, &context);
  if (!status && context) status = CALL(cuCtxGetDevice, &current);
  for (int i = 0, device = 0; context && !status && i < driver.device_count; i++) {
    status = CALL(cuDeviceGet, &device, i);
    if (device == current) *ordinal = i;
  }
  return status;
}

dg_status dg_cuda_start(int preferred) {
  if (!is_open())
    return dg_fail(DG_ERROR_DEVICE, "this module was compiled with --target=cuda, and there is no GPU to run it on: %s",
                   driver.why_not);
  if (driver.was_set) return DG_OK;
  int current = -1;
  dg_status status = find_current_device(&current);
  if (!status) status = start_on(current >= 0 ? current : preferred % driver.device_count);
  if (status || current < 0 || current == driver.ordinal) return status;
  return dg_fail(DG_ERROR_DEVICE,
                 "this thread's current GPU is %d, but an earlier plan is on GPU %d, and a process uses only one; "
                 "call dg_set_device before the first plan",
                 current, driver.ordinal);
}

dg_status dg_set_device(int ordinal) {
  if (!is_open()) return dg_fail(DG_ERROR_DEVICE, "dg_set_device: there is no GPU: %s", driver.why_not);
  if (ordinal < 0 || ordinal >= driver.device_count)
    return dg_fail(DG_ERROR_ARGUMENT, "dg_set_device: there is no GPU %d; the visible ones are 0 to %d", ordinal,
                   driver.device_count - 1);
  const dg_status status = start_on(ordinal);
  if (status != DG_OK) return status;
  if (ordinal != driver.ordinal)
    return dg_fail(DG_ERROR_ARGUMENT, "dg_set_device: this process already uses GPU %d, and cannot change to %d",
                   driver.ordinal, ordinal);
  driver.was_set = true;
  return DG_OK;
}

dg_status dg_wait(void) { return dg_cuda_has_started() ? dg_cuda_wait() : DG_OK; }
int dg_device(void) { return driver.has_started ? driver.ordinal : -1; }
bool dg_cuda_has_started(void) { return driver.has_started; }
int dg_cuda_multiprocessors(void) { return driver.multiprocessors; }
int dg_cuda_architecture(void) { return 10 * driver.major + driver.minor; }

// Memory and kernels --------------------------------------------------------------------------------------------------

dg_status dg_cuda_alloc(size_t bytes, void **zeroed) {
  bytes = DG_MAX(bytes, 1); // the driver refuses 0
  *zeroed = NULL;
  dg_status status = IN_CONTEXT(CALL(cuMemAlloc_v2, zeroed, bytes));
  if (status == DG_ERROR_MEMORY) return dg_fail(status, "out of GPU memory: could not allocate %zu bytes", bytes);
  if (status == DG_OK) status = IN_CONTEXT(CALL(cuMemsetD8_v2, *zeroed, 0, bytes));
  if (status != DG_OK) dg_cuda_free(*zeroed), *zeroed = NULL;
  return status;
}

// These two have no one to tell, and must not overwrite the sentence for the failure that is being cleaned up.
static void release(int (*function)(void *), void *handle) {
  void *popped = NULL;
  if (!handle || driver.cuCtxPushCurrent_v2(driver.context)) return;
  driver.cuCtxSynchronize();
  function(handle);
  driver.cuCtxPopCurrent_v2(&popped);
}

void dg_cuda_free(void *address) { release(driver.cuMemFree_v2, address); }
void dg_cuda_unload(void *module) { release(driver.cuModuleUnload, module); }

dg_status dg_cuda_upload(void *device, const void *host, size_t bytes) {
  return bytes ? IN_CONTEXT(CALL(cuMemcpyHtoD_v2, device, host, bytes)) : DG_OK;
}

dg_status dg_cuda_download(void *host, const void *device, size_t bytes) {
  return bytes ? IN_CONTEXT(CALL(cuMemcpyDtoH_v2, host, device, bytes)) : DG_OK;
}

dg_status dg_cuda_wait(void) { return IN_CONTEXT(check(driver.cuCtxSynchronize(), "cuCtxSynchronize")); }

static dg_status load_either(const void *cubin, const char *ptx, void **module) {
  if (!driver.cuModuleLoadData(module, cubin)) return DG_OK;
  return CALL(cuModuleLoadData, module, ptx);
}

dg_status dg_cuda_load(const void *cubin, const char *ptx, void **module) {
  return IN_CONTEXT(load_either(cubin, ptx, module));
}

dg_status dg_cuda_find_function(void *module, const char *name, int shared_bytes, void **function) {
  const dg_status status = IN_CONTEXT(CALL(cuModuleGetFunction, function, module, name));
  return status ? status : IN_CONTEXT(CALL(cuFuncSetAttribute, *function, MAX_DYNAMIC_SHARED_SIZE_BYTES, shared_bytes));
}

dg_status dg_cuda_launch(void *function, unsigned blocks, unsigned threads, unsigned shared_bytes, void **parameters) {
  return IN_CONTEXT(CALL(cuLaunchKernel, function, blocks, 1, 1, threads, 1, 1, shared_bytes, NULL, parameters, NULL));
}
