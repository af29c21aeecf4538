// Kernels with one planted fault each. `x` has 64 ints, and `n` is 0 but the compiler cannot know.
//   nvcc -ptx -arch=sm_80 faults.cu
#define KERNEL(name) extern "C" __global__ void name(int *x, int n)
#define T threadIdx.x

__shared__ volatile int s[64];
__constant__ int constants[4] = {1, 2, 3, 4};

KERNEL(global_overrun) { x[T + 1] = 0; }
KERNEL(global_underrun) { x[n - 1] = 0; }
KERNEL(null_pointer) { *(int *)(long)n = 0; }
KERNEL(misaligned) { *(double *)(x + n + 1) = 0; }
KERNEL(shared_overrun) { s[T + 1] = 0; }
KERNEL(const_overrun) { x[T] = constants[T]; }

KERNEL(dynamic_overrun) {
  extern __shared__ int dynamic[];
  dynamic[T] = 0;
}

KERNEL(local_overrun) {
  volatile int local[4];
  local[T] = 0;
}

struct Pair {
  int *x;
  int values[2];
};
extern "C" __global__ void param_overrun(const __grid_constant__ Pair pair) { pair.x[T] = pair.values[T]; }

KERNEL(unwritten) {
  if (T != 40) s[T] = 0;
  __syncthreads();
  x[T] = s[T];
}

// Only the first block writes, and shared memory does not outlive a block.
KERNEL(left_over) {
  if (!blockIdx.x) s[T] = 0;
  x[blockIdx.x] = s[T];
}

KERNEL(write_write) { s[T / 2] = T; }

// Correct if a warp ran in lockstep, which is not promised.
KERNEL(missing_barrier) {
  s[T] = T;
  x[T] = s[T ^ 1];
}

KERNEL(missing_second_barrier) {
  s[T] = T;
  __syncthreads();
  s[T] = s[T % 32];
}

// Thread 0 is the first of many readers, and then writes.
KERNEL(one_reader_writes) {
  s[T] = T;
  __syncthreads();
  x[T] = s[0];
  if (!T) s[0] = 1;
}

KERNEL(warp_barrier_only) {
  s[T] = T;
  __syncwarp();
  x[T] = s[T % 32];
}

KERNEL(global_in_block) {
  x[T] = T;
  s[T] = x[T ^ 1];
}

KERNEL(global_across_blocks) {
  s[0] = x[0];
  __syncthreads();
  if (blockIdx.x) x[0] = 1;
}

KERNEL(overlapping_widths) {
  if (T == 0) *(long *)x = n;
  if (T == 32) ((char *)x)[5] = 1;
}

KERNEL(write_then_nc) {
  x[T] = 1;
  __syncthreads();
  s[T] = __ldg(x + T + n);
}

KERNEL(nc_then_write) { x[T] = __ldg(x + T + n) + 1; }

KERNEL(barrier_skipped) {
  if (T < 48) __syncthreads();
}

KERNEL(two_barriers) {
  if (T < 32)
    asm volatile("bar.sync 0; // first");
  else
    asm volatile("bar.sync 0; // second");
}

KERNEL(shuffle_all) { x[T] = __shfl_xor_sync(~0u, n, 1); }

KERNEL(shuffle_exited) {
  if (T < 20) x[T] = __shfl_xor_sync(~0u, n, 1);
}

KERNEL(shuffle_without_self) { x[T] = __shfl_xor_sync(0xffff, n, 1); }

KERNEL(trap) {
  if (blockIdx.x == 1 && T == 33) __trap();
}
