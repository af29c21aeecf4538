// "Memory Management" in the driver API.
#include <string.h>

#include "driver/driver.h"
#include "support/failure.h"

region *allocate_on_device(int device, space where, const char *name, int64_t bytes) {
  const bool fits = bytes >= 0 && bytes <= gpu.memory_bytes - allocated_bytes(device);
  return fits ? allocate_region(device, where, name, bytes) : NULL;
}

CUresult cuMemAlloc_v2(CUdeviceptr *address, size_t bytes) {
  LOCK_DRIVER;
  CUcontext context;
  TRY(enter_context(ASYNCHRONOUS, &context));
  if (!address || !bytes) return CUDA_ERROR_INVALID_VALUE;
  const region *r = allocate_on_device(context->device, SPACE_GLOBAL, NULL, bytes);
  if (!r) return CUDA_ERROR_OUT_OF_MEMORY;
  *address = r->address;
  return CUDA_SUCCESS;
}

CUresult cuMemFree_v2(CUdeviceptr address) {
  LOCK_DRIVER;
  CUcontext context;
  TRY(enter_context(SYNCHRONISING, &context));
  if (!address) return CUDA_SUCCESS;
  region *r = allocation_near(address);
  if (!r || r->address != address || r->name)
    return complain(CUDA_ERROR_INVALID_VALUE, "cuMemFree: 0x%llx is not a live allocation", address);
  free_region(r);
  return CUDA_SUCCESS;
}

// NULL, after complaining, unless the bytes all lie in one allocation.
static uint8_t *host_view(CUdeviceptr address, size_t bytes) {
  const region *r = allocation_near(address);
  if (r && bytes <= (size_t)r->bytes && address - r->address <= r->bytes - bytes)
    return r->data + (address - r->address);
  complain(CUDA_ERROR_INVALID_VALUE, "the %zu bytes at 0x%llx are not within one allocation", bytes, address);
  return NULL;
}

static CUresult copy(void *to, const void *from, size_t bytes) {
  if (!to || !from) return CUDA_ERROR_INVALID_VALUE;
  memmove(to, from, bytes);
  return CUDA_SUCCESS;
}

CUresult cuMemcpyHtoD_v2(CUdeviceptr to, const void *from, size_t bytes) {
  LOCK_DRIVER;
  CUcontext context;
  TRY(enter_context(SYNCHRONISING, &context));
  return bytes ? copy(host_view(to, bytes), from, bytes) : CUDA_SUCCESS;
}

CUresult cuMemcpyDtoH_v2(void *to, CUdeviceptr from, size_t bytes) {
  LOCK_DRIVER;
  CUcontext context;
  TRY(enter_context(SYNCHRONISING, &context));
  return bytes ? copy(to, host_view(from, bytes), bytes) : CUDA_SUCCESS;
}

CUresult cuMemcpyDtoD_v2(CUdeviceptr to, CUdeviceptr from, size_t bytes) {
  LOCK_DRIVER;
  CUcontext context;
  TRY(enter_context(ASYNCHRONOUS, &context));
  return bytes ? copy(host_view(to, bytes), host_view(from, bytes), bytes) : CUDA_SUCCESS;
}

CUresult cuMemsetD8_v2(CUdeviceptr to, unsigned char value, size_t bytes) {
  LOCK_DRIVER;
  CUcontext context;
  TRY(enter_context(ASYNCHRONOUS, &context));
  if (!bytes) return CUDA_SUCCESS;
  uint8_t *data = host_view(to, bytes);
  if (!data) return CUDA_ERROR_INVALID_VALUE;
  memset(data, value, bytes);
  return CUDA_SUCCESS;
}
