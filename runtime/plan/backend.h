// Where a plan's memory is, and what runs its kernels: host.c or cuda/backend.c. The plan calls them only through this.
#pragma once

#include "plan/module.h"

typedef struct dg_kernel dg_kernel;

typedef struct {
  bool has_own_memory; // which the host reaches only by upload and download
  bool has_gpu_layout; // see module.h
  dg_status (*alloc)(size_t bytes, void **zeroed);
  void (*free)(void *memory, size_t bytes);
  void (*spread)(void *memory, size_t bytes); // puts new memory near the threads that will use it
  dg_status (*upload)(void *memory, const void *host, size_t bytes);
  dg_status (*download)(void *host, const void *memory, size_t bytes);
  dg_status (*wait)(void);
  dg_status (*enter)(void), (*leave)(dg_status so_far); // round a call of an extern

  // A plan's life, in order. The first three raise, and `unload` follows however far they got.
  void (*load)(dg_plan *plan, const dg_device_code *code);
  void (*schedule_sweep)(dg_plan *plan, dg_kernel *kernel, int first_chain, int chain_count);
  void (*bind_kernels)(dg_plan *plan);
  void (*unload)(dg_plan *plan);

  // See dg_call_gemm. The first call loads the library, even if there are no items.
  dg_status (*gemm)(dg_plan *plan, const void *a, int rows, int columns, int items, const void *x, void *y);
} dg_backend;

extern const dg_backend dg_host_backend, dg_cuda_backend;
