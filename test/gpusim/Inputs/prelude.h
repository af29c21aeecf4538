// Enough of CUDA C++ for clang to compile the kernels here without the toolkit.
#pragma once

#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __syncwarp() __nvvm_bar_warp_sync(~0u)
#define __ballot_sync __nvvm_vote_ballot_sync
#define __shfl_sync(mask, value, lane) __nvvm_shfl_sync_idx_i32(mask, value, lane, 31)
#define __shfl_up_sync(mask, value, distance) __nvvm_shfl_sync_up_i32(mask, value, distance, 0)
#define __shfl_down_sync(mask, value, distance) __nvvm_shfl_sync_down_i32(mask, value, distance, 31)
#define __shfl_xor_sync(mask, value, bits) __nvvm_shfl_sync_bfly_i32(mask, value, bits, 31)

#include <__clang_cuda_builtin_vars.h>
