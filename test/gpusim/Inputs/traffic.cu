// Access patterns whose counts ../stats.c works out.
//   nvcc -ptx -arch=sm_80 traffic.cu
#define KERNEL extern "C" __global__ void

// Thread i reads element first + i / sharers * stride, modulo `period`.
struct Pattern {
  unsigned first, sharers, stride, period;
  __device__ unsigned operator()(unsigned i) const { return (first + i / sharers * stride) % period; }
};

KERNEL gather(const double *in, double *out, Pattern pattern) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = in[pattern(i)];
}

// One warp fills shared memory without conflicts, in 32 requests, and then reads it once.
template <typename T> __device__ void read_shared(T *out, Pattern pattern) {
  __shared__ T s[1024];
#pragma unroll 1
  for (int i = threadIdx.x; i < 1024; i += 32) s[i] = T{};
  __syncthreads();
  out[threadIdx.x] = s[pattern(threadIdx.x)];
}

KERNEL shared_4(float *out, Pattern pattern) { read_shared(out, pattern); }
KERNEL shared_8(double *out, Pattern pattern) { read_shared(out, pattern); }
KERNEL shared_16(float4 *out, Pattern pattern) { read_shared(out, pattern); }
