#include "plan/call/gemm.h"

#include <dlfcn.h>

#include "host/host.h"

// From cblas.h.
enum { COLUMN_MAJOR = 102, NO_TRANSPOSE = 111, TRANSPOSE = 112 };

// A BLAS may count in 32 bits or in 64. One of the first kind reads the low half of these, by value or by address.
typedef int64_t extent;
typedef void cblas_dgemm(int, int, int, extent, extent, extent, double, const void *, extent, const void *, extent,
                         double, void *, extent);
typedef void cblas_sgemm(int, int, int, extent, extent, extent, float, const void *, extent, const void *, extent,
                         float, void *, extent);
typedef void fortran_gemm(const char *, const char *, const extent *, const extent *, const extent *, const void *,
                          const void *, const extent *, const void *, const extent *, const void *, void *,
                          const extent *, size_t, size_t);

static dg_status open_blas(dg_plan *plan, bool is_single) {
  static const char *const names[] = {"libopenblas.so.0", "libcblas.so.3", "libblas.so.3"};
  const char *function = is_single ? "cblas_sgemm" : "cblas_dgemm";
  plan->gemm = dlsym(RTLD_DEFAULT, is_single ? "sgemm_" : "dgemm_");
  plan->gemm_is_fortran = plan->gemm && !dlsym(RTLD_DEFAULT, function);
  return plan->gemm_is_fortran ? DG_OK : dg_find_gemm_function(function, names, &plan->gemm);
}

dg_status dg_blas_gemm(dg_plan *plan, const void *a, int rows, int columns, int items, const void *x, void *y) {
  const bool is_single = plan->module->real_bytes == sizeof(float);
  const dg_status status = plan->gemm ? DG_OK : open_blas(plan, is_single);
  if (status || !items) return status;
  const void *one = is_single ? (void *)&(float){1} : &(double){1}, *zero = &(double){0}; // 0 in either precision
  const extent m = rows, n = items, k = columns;
  if (plan->gemm_is_fortran)
    ((fortran_gemm *)plan->gemm)("T", "N", &m, &n, &k, one, a, &k, x, &k, zero, y, &m, 1, 1);
  else if (is_single)
    ((cblas_sgemm *)plan->gemm)(COLUMN_MAJOR, TRANSPOSE, NO_TRANSPOSE, m, n, k, 1, a, k, x, k, 0, y, m);
  else
    ((cblas_dgemm *)plan->gemm)(COLUMN_MAJOR, TRANSPOSE, NO_TRANSPOSE, m, n, k, 1, a, k, x, k, 0, y, m);
  return DG_OK;
}
