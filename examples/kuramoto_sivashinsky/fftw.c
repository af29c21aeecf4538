// The transforms on the host, by FFTW.
#include <fftw3.h>
#include <stdlib.h>

#include "check.h"
#include "etdrk4.h"
#include "transforms.h"

struct transforms {
  fftw_plan forward, backward;
};

// A plan may run on other arrays that are as well aligned, and a kernel's own are.
transforms *create_transforms(int points) {
  double *u = fftw_alloc_real(points);
  fftw_complex *v = fftw_alloc_complex(points / 2 + 1);
  if (!u || !v) fail("out of memory");
  transforms *own = allocate(1, sizeof *own);
  own->forward = fftw_plan_dft_r2c_1d(points, u, v, FFTW_ESTIMATE);
  own->backward = fftw_plan_dft_c2r_1d(points, v, u, FFTW_ESTIMATE | FFTW_PRESERVE_INPUT);
  if (!own->forward || !own->backward) fail("FFTW has no plan for %d points", points);
  fftw_free(u);
  fftw_free(v);
  return own;
}

void destroy_transforms(transforms *own) {
  fftw_destroy_plan(own->forward);
  fftw_destroy_plan(own->backward);
  free(own);
}

int to_modes(void *context, const double *u, double *v) {
  fftw_execute_dft_r2c(((transforms *)context)->forward, (double *)u, (fftw_complex *)v);
  return 0;
}

int to_grid(void *context, const double *v, double *u) {
  fftw_execute_dft_c2r(((transforms *)context)->backward, (fftw_complex *)v, u);
  return 0;
}
