// The transforms on a GPU, by cuFFT. They go on the default stream, as the kernel's own launches do, so nothing waits.
#include <cuda_runtime_api.h>
#include <cufft.h>
#include <stdlib.h>

#include "check.h"
#include "etdrk4.h"
#include "transforms.h"

struct transforms {
  cufftHandle forward, backward;
  void *copy; // of the modes, since a transform to real values overwrites its input
  size_t bytes;
};

transforms *create_transforms(int points) {
  transforms *own = allocate(1, sizeof *own);
  own->bytes = (points / 2 + 1) * sizeof(cufftDoubleComplex);
  const cudaError_t error = cudaMalloc(&own->copy, own->bytes);
  if (error != cudaSuccess) fail("cudaMalloc: %s", cudaGetErrorString(error));
  if (cufftPlan1d(&own->forward, points, CUFFT_D2Z, 1) != CUFFT_SUCCESS ||
      cufftPlan1d(&own->backward, points, CUFFT_Z2D, 1) != CUFFT_SUCCESS)
    fail("cuFFT has no plan for %d points", points);
  return own;
}

void destroy_transforms(transforms *own) {
  cufftDestroy(own->forward);
  cufftDestroy(own->backward);
  cudaFree(own->copy);
  free(own);
}

int to_modes(void *context, const double *u, double *v) {
  return cufftExecD2Z(((transforms *)context)->forward, (double *)u, (cufftDoubleComplex *)v);
}

int to_grid(void *context, const double *v, double *u) {
  const transforms *own = context;
  const cudaError_t error = cudaMemcpyAsync(own->copy, v, own->bytes, cudaMemcpyDeviceToDevice, NULL);
  return error != cudaSuccess ? (int)error : (int)cufftExecZ2D(own->backward, own->copy, u);
}
