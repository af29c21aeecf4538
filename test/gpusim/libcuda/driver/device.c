// "Initialization", "Version Management" and "Device Management" in the driver API.
#include <stdlib.h>

#include "driver/driver.h"
#include "support/failure.h"

hardware gpu;

// With the multiprocessors of a V100, a T4, an A100, an A40, an L40 and an H100.
static const architecture architectures[] = {{70, 96 << 10, 80, 2048},   {75, 64 << 10, 40, 1024},
                                             {80, 163 << 10, 108, 2048}, {86, 99 << 10, 84, 1536},
                                             {89, 99 << 10, 142, 1536},  {90, 227 << 10, 132, 2048}};

// Leaves `*value` alone if the variable is unset or empty.
static CUresult read_setting(const char *name, int64_t most, int64_t *value) {
  const char *text = getenv(name);
  if (!text || !*text) return CUDA_SUCCESS;
  char *end;
  *value = strtoll(text, &end, 10);
  if (!*end && *value >= 0 && *value <= most) return CUDA_SUCCESS;
  return complain(CUDA_ERROR_INVALID_VALUE, "%s is '%s', not a number from 0 to %lld", name, text, (long long)most);
}

CUresult cuInit(unsigned flags) {
  LOCK_DRIVER;
  if (flags) return CUDA_ERROR_INVALID_VALUE;
  if (gpu.architecture) return CUDA_SUCCESS;
  int64_t sm = 90, device_count = 1, memory_bytes = 80ll << 30;
  TRY(read_setting("DG_GPUSIM_ARCH", INT32_MAX, &sm));
  TRY(read_setting("DG_GPUSIM_DEVICES", MAX_DEVICES, &device_count));
  TRY(read_setting("DG_GPUSIM_MEMORY", INT64_MAX, &memory_bytes));
  if (!device_count) return CUDA_ERROR_NO_DEVICE;
  for (int i = 0; i < DG_COUNT(architectures); i++)
    if (architectures[i].sm == sm) gpu = (hardware){&architectures[i], device_count, memory_bytes};
  if (gpu.architecture) return CUDA_SUCCESS;
  return complain(CUDA_ERROR_INVALID_VALUE, "DG_GPUSIM_ARCH is %d, not 70, 75, 80, 86, 89 or 90", (int)sm);
}

CUresult check_initialised(void) { return gpu.architecture ? CUDA_SUCCESS : CUDA_ERROR_NOT_INITIALIZED; }

CUresult check_device(CUdevice device) {
  TRY(check_initialised());
  return device >= 0 && device < gpu.device_count ? CUDA_SUCCESS : CUDA_ERROR_INVALID_DEVICE;
}

static CUresult answer(int *result, int value) {
  if (!result) return CUDA_ERROR_INVALID_VALUE;
  *result = value;
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetCount(int *count) {
  TRY(check_initialised());
  return answer(count, gpu.device_count);
}

CUresult cuDeviceGet(CUdevice *device, int ordinal) {
  TRY(check_device(ordinal));
  return answer(device, ordinal);
}

CUresult cuDeviceGetName(char *name, int capacity, CUdevice device) {
  TRY(check_device(device));
  if (!name || capacity <= 0) return CUDA_ERROR_INVALID_VALUE;
  snprintf(name, capacity, "gpusim sm_%d", gpu.architecture->sm);
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute attribute, CUdevice device) {
  TRY(check_device(device));
  const architecture *a = gpu.architecture;
  switch (attribute) {
  case CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK: return answer(value, MAX_THREADS_PER_BLOCK);
  case CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X: return answer(value, max_block[0]);
  case CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y: return answer(value, max_block[1]);
  case CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z: return answer(value, max_block[2]);
  case CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X: return answer(value, max_grid[0]);
  case CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y: return answer(value, max_grid[1]);
  case CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z: return answer(value, max_grid[2]);
  case CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK: return answer(value, MAX_STATIC_SHARED_BYTES);
  case CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN: return answer(value, a->max_shared_bytes);
  case CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR:
    return answer(value, a->max_shared_bytes + (a->sm >= 80 ? 1024 : 0));
  case CU_DEVICE_ATTRIBUTE_TOTAL_CONSTANT_MEMORY: return answer(value, MAX_CONST_BYTES);
  case CU_DEVICE_ATTRIBUTE_WARP_SIZE: return answer(value, WARP_SIZE);
  case CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_BLOCK:
  case CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_MULTIPROCESSOR: return answer(value, 65536);
  case CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT: return answer(value, a->multiprocessors);
  case CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR: return answer(value, a->threads_per_multiprocessor);
  case CU_DEVICE_ATTRIBUTE_UNIFIED_ADDRESSING: return answer(value, 1);
  case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR: return answer(value, a->sm / 10);
  case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR: return answer(value, a->sm % 10);
  }
  return complain(CUDA_ERROR_INVALID_VALUE, "device attribute %d is not simulated", attribute);
}
