// The backend for an NVIDIA GPU.
#include "cuda/gpu.h"

static void release(void *memory, __attribute__((unused)) size_t bytes) { dg_cuda_free(memory); }
static void leave_in_place(void *memory, size_t bytes) { (void)memory, (void)bytes; }

static void bind_kernels(dg_plan *plan) {
  for (uint32_t k = 0; k < plan->module->kernels.count; k++) {
    dg_kernel_bind(plan, &plan->kernels[k]);
    dg_prepare_launches(plan, &plan->kernels[k]);
  }
  dg_prepare_device_halos(plan);
}

static void unload(dg_plan *plan) {
  if (!plan->gpu) return;
  if (plan->gpu->cublas && dg_cuda_enter() == DG_OK) plan->gpu->destroy_cublas(plan->gpu->cublas), dg_cuda_leave(DG_OK);
  dg_cuda_unload(plan->gpu->module);
  dg_cuda_unload(plan->gpu->packing_module);
}

const dg_backend dg_cuda_backend = {.has_own_memory = true,
                                    .has_gpu_layout = true,
                                    .alloc = dg_cuda_alloc,
                                    .free = release,
                                    .spread = leave_in_place,
                                    .upload = dg_cuda_upload,
                                    .download = dg_cuda_download,
                                    .wait = dg_cuda_wait,
                                    .enter = dg_cuda_enter,
                                    .leave = dg_cuda_leave,
                                    .load = dg_load_device_code,
                                    .schedule_sweep = dg_count_blocks,
                                    .bind_kernels = bind_kernels,
                                    .unload = unload,
                                    .gemm = dg_cublas_gemm};
