// Correct kernels, whose answers ../answers.c knows.
//   nvcc -ptx -arch=sm_80 answers.cu
#define KERNEL extern "C" __global__ void

KERNEL axpy(int n, double a, const double *__restrict__ x, double *y) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] += a * x[i];
}

KERNEL block_sums(const double *x, double *sums) {
  extern __shared__ double partial[];
  partial[threadIdx.x] = x[blockIdx.x * blockDim.x + threadIdx.x];
  for (unsigned half = blockDim.x / 2; half; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) partial[threadIdx.x] += partial[threadIdx.x + half];
  }
  if (!threadIdx.x) sums[blockIdx.x] = partial[0];
}

KERNEL transpose(const float *in, float *out) {
  __shared__ float tile[8][9];
  const int n = 8 * gridDim.x, x = threadIdx.x, y = threadIdx.y;
  tile[y][x] = in[(8 * blockIdx.y + y) * n + 8 * blockIdx.x + x];
  __syncthreads();
  out[(8 * blockIdx.x + y) * n + 8 * blockIdx.y + x] = tile[x][y];
}

// Neighbouring bytes belong to different threads, which is no race.
KERNEL reverse_in_warps(signed char *bytes, int *widened) {
  __shared__ signed char staged[64];
  staged[threadIdx.x] = bytes[threadIdx.x];
  __syncwarp();
  widened[threadIdx.x] = bytes[threadIdx.x] = staged[threadIdx.x ^ 31];
}

KERNEL collectives(int *out) {
  const int lane = threadIdx.x;
  int prefix = lane, total = lane;
#pragma unroll 1
  for (int distance = 1; distance < 32; distance *= 2) {
    const int below = __shfl_up_sync(~0u, prefix, distance);
    if (lane >= distance) prefix += below;
    total += __shfl_xor_sync(~0u, total, distance);
  }
  out[lane] = prefix;
  out[32 + lane] = total;
  out[64 + lane] = __shfl_down_sync(~0u, lane, 3);
  out[96 + lane] = lane < 16 ? __shfl_sync(0xffff, lane, 5) : __shfl_sync(0xffff0000, 2 * lane, 20);
  out[128 + lane] = __ballot_sync(~0u, lane % 4 == 0);
}

__device__ __attribute__((noinline)) int gcd(int a, int b) {
  while (b) {
    const int rest = a % b;
    a = b, b = rest;
  }
  return a;
}

// Lanes call from two places and loop for different times; then all of them shuffle.
KERNEL diverge(int *out) {
  const int t = threadIdx.x;
  int value;
  if (t % 2)
    value = gcd(t, 45);
  else
    value = -gcd(48, t + 2) * t;
  out[t] = __shfl_xor_sync(~0u, value, 1);
}

struct Table {
  char scale;
  int values[5];
  double *out;
};
__constant__ short squares[5] = {0, 1, 4, 9, 16};
__device__ double powers[5] = {1, 2, 4};
__device__ double *second_power = powers + 1;

__device__ __attribute__((noinline)) Table bumped(Table table, int i) {
  table.values[i] += 100;
  return table;
}

KERNEL tables(Table table) {
  const int t = threadIdx.x;
  table.out[t] = table.scale * table.values[t];
  table.out[5 + t] = bumped(table, t).values[2] + squares[t] + powers[t] + *second_power;
}

__device__ __attribute__((noinline)) void triple(int *anywhere) { *anywhere *= 3; }

KERNEL generic_pointers(int *out) {
  __shared__ int in_shared[32];
  const int t = threadIdx.x;
  int in_local[4] = {t, t, t, t};
  in_shared[t] = out[t] = t;
  triple(t % 3 == 0 ? &out[t] : t % 3 == 1 ? &in_shared[t] : &in_local[t % 4]);
  out[t] += 100 * in_shared[t] + 10000 * in_local[t % 4];
}

struct alignas(16) Four {
  float x, y, z, w;
};

KERNEL rotate_vectors(Four *v) {
  const Four old = v[threadIdx.x];
  v[threadIdx.x] = {old.y, old.z, old.w, old.x};
}
