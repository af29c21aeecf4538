#include "plan/call/gemm.h"

#include <dlfcn.h>

#include "base/error.h"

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

// What is linked comes first: in the program, or with the shared library that holds libdg. No library is unloaded,
// since it may have started threads.
dg_status dg_find_gemm_function(const char *name, const char *const libraries[3], void **function) {
  *function = dlsym(RTLD_DEFAULT, name);
  for (int i = 0; !*function && i < 3; i++) {
    void *library = dlopen(libraries[i], RTLD_NOW);
    if (library) *function = dlsym(library, name);
    if (library && !*function) dlclose(library);
  }
  if (*function) return DG_OK;
  return dg_fail(DG_ERROR_UNSUPPORTED, "a schedule asks for gemm, but %s is not in the program, nor in %s, %s or %s",
                 name, libraries[0], libraries[1], libraries[2]);
}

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

int dg_call_gemm(dg_plan *plan, int64_t space, const void *a, int64_t rows, int64_t columns, const char *x, char *y) {
  const int64_t real_bytes = plan->module->real_bytes, items = dg_space_size(&plan->spaces[space]) / columns;
  const int64_t most = INT32_MAX / real_bytes / DG_MAX(rows, columns); // so that no index overflows in the library
  dg_status status = DG_OK;
  for (int64_t first = 0; !status && first < DG_MAX(items, 1); first += most)
    status = plan->backend->gemm(plan, a, (int)rows, (int)columns, (int)DG_MIN(most, items - first),
                                 x + first * columns * real_bytes, y + first * rows * real_bytes);
  plan->status = status;
  return 0;
}
