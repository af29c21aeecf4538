#include "plan/call/gemm.h"

#include <dlfcn.h>
#include <stdlib.h>

#include "base/error.h"
#include "cuda/driver.h"
#include "plan/plan.h"

// From cblas.h and cublas_api.h. A cublasStatus_t of 0 is success.
enum { COLUMN_MAJOR = 102, NO_TRANSPOSE = 111, TRANSPOSE = 112, CUBLAS_OP_N = 0, CUBLAS_OP_T = 1 };

// A BLAS may count in 32 bits or in 64. One of the first kind reads the low half of these, by value or by address.
typedef int64_t extent;
typedef void cblas_dgemm(int, int, int, extent, extent, extent, double, const void *, extent, const void *, extent,
                         double, void *, extent);
typedef void cblas_sgemm(int, int, int, extent, extent, extent, float, const void *, extent, const void *, extent,
                         float, void *, extent);
typedef void fortran_gemm(const char *, const char *, const extent *, const extent *, const extent *, const void *,
                          const void *, const extent *, const void *, const extent *, const void *, void *,
                          const extent *, size_t, size_t);
typedef int cublas_gemm(void *, int, int, int, int, int, const void *, const void *, int, const void *, int,
                        const void *, void *, int);

typedef struct device_matrix {
  const void *on_host;
  void *on_device;
  struct device_matrix *next;
} device_matrix;

struct dg_gemm {
  void *multiply;
  bool is_fortran;
  void *handle; // the rest are for cuBLAS
  int (*destroy)(void *handle);
  device_matrix *matrices;
};

// What is linked comes first: in the program, or with the shared library that holds libdg. No library is unloaded,
// since it may have started threads.
static void *find_function(const char *function, const char *const *libraries, int count) {
  void *found = dlsym(RTLD_DEFAULT, function);
  for (int i = 0; !found && i < count; i++) {
    void *library = dlopen(libraries[i], RTLD_NOW);
    if (library) found = dlsym(library, function);
    if (library && !found) dlclose(library);
  }
  return found;
}

static dg_status open_blas(dg_gemm *gemm, bool is_single) {
  static const char *const names[] = {"libopenblas.so.0", "libcblas.so.3", "libblas.so.3"};
  const char *function = is_single ? "cblas_sgemm" : "cblas_dgemm";
  void *fortran = dlsym(RTLD_DEFAULT, is_single ? "sgemm_" : "dgemm_");
  gemm->is_fortran = fortran && !dlsym(RTLD_DEFAULT, function);
  gemm->multiply = gemm->is_fortran ? fortran : find_function(function, names, DG_COUNT(names));
  if (gemm->multiply) return DG_OK;
  return dg_fail(DG_ERROR_UNSUPPORTED, "a schedule asks for gemm, but %s is not in the program, nor in %s, %s or %s",
                 function, names[0], names[1], names[2]);
}

static dg_status check_cublas(int result, const char *call) {
  return result ? dg_fail(DG_ERROR_DEVICE, "cuBLAS's %s failed with status %d", call, result) : DG_OK;
}

// The handle belongs to the current context, and works on its default stream, as the kernels do.
static dg_status open_cublas(dg_gemm *gemm, bool is_single) {
  static const char *const names[] = {"libcublas.so.13", "libcublas.so.12", "libcublas.so.11"};
  const char *function = is_single ? "cublasSgemm_v2" : "cublasDgemm_v2";
  void *multiply = find_function(function, names, DG_COUNT(names));
  int (*create)(void **handle) = NULL;
  *(void **)&create = find_function("cublasCreate_v2", names, DG_COUNT(names));
  *(void **)&gemm->destroy = find_function("cublasDestroy_v2", names, DG_COUNT(names));
  if (!multiply || !create || !gemm->destroy)
    return dg_fail(DG_ERROR_UNSUPPORTED, "a schedule asks for gemm, but %s is not in the program, nor in %s, %s or %s",
                   function, names[0], names[1], names[2]);
  void *handle = NULL;
  const dg_status status = check_cublas(create(&handle), "cublasCreate");
  if (!status) gemm->handle = handle, gemm->multiply = multiply;
  return status;
}

static dg_status out_of_memory(void) { return dg_fail(DG_ERROR_MEMORY, "out of memory while preparing for gemm"); }

static dg_status open_library(dg_plan *plan) {
  if (!plan->gemm) plan->gemm = calloc(1, sizeof(dg_gemm));
  if (!plan->gemm) return out_of_memory();
  if (plan->gemm->multiply) return DG_OK;
  return (plan->module->is_cuda ? open_cublas : open_blas)(plan->gemm, plan->module->real_bytes == sizeof(float));
}

// Turns `matrix` into its copy on the device, which is made once.
static dg_status move_to_device(dg_gemm *gemm, const void **matrix, size_t bytes) {
  device_matrix *known = gemm->matrices;
  while (known && known->on_host != *matrix) known = known->next;
  if (!known) {
    known = calloc(1, sizeof *known);
    if (!known) return out_of_memory();
    known->next = gemm->matrices, gemm->matrices = known;
    dg_status status = dg_cuda_alloc(bytes, &known->on_device);
    if (!status) status = dg_cuda_upload(known->on_device, *matrix, bytes);
    if (status) return status;
    known->on_host = *matrix;
  }
  *matrix = known->on_device;
  return DG_OK;
}

// To a column-major library, an item is a column of x or y, and the row-major `a` is its own transpose.
static dg_status multiply(const dg_plan *plan, const void *a, int rows, int columns, int items, const void *x,
                          void *y) {
  const bool is_single = plan->module->real_bytes == sizeof(float);
  const dg_gemm *gemm = plan->gemm;
  const void *one = is_single ? (void *)&(float){1} : &(double){1},
             *zero = is_single ? (void *)&(float){0} : &(double){0};
  if (plan->module->is_cuda)
    return check_cublas(((cublas_gemm *)gemm->multiply)(gemm->handle, CUBLAS_OP_T, CUBLAS_OP_N, rows, items, columns,
                                                        one, a, columns, x, columns, zero, y, rows),
                        "gemm");
  const extent m = rows, n = items, k = columns;
  if (gemm->is_fortran)
    ((fortran_gemm *)gemm->multiply)("T", "N", &m, &n, &k, one, a, &k, x, &k, zero, y, &m, 1, 1);
  else if (is_single)
    ((cblas_sgemm *)gemm->multiply)(COLUMN_MAJOR, TRANSPOSE, NO_TRANSPOSE, rows, items, columns, 1, a, columns, x,
                                    columns, 0, y, rows);
  else
    ((cblas_dgemm *)gemm->multiply)(COLUMN_MAJOR, TRANSPOSE, NO_TRANSPOSE, rows, items, columns, 1, a, columns, x,
                                    columns, 0, y, rows);
  return DG_OK;
}

int dg_call_gemm(dg_plan *plan, int64_t space, const void *a, int64_t rows, int64_t columns, const char *x, char *y) {
  const int64_t real_bytes = plan->module->real_bytes, items = dg_space_size(&plan->spaces[space]) / columns;
  const int64_t most = INT32_MAX / real_bytes / DG_MAX(rows, columns); // so that no index overflows in the library
  dg_status status = open_library(plan);
  if (!status && plan->module->is_cuda) status = move_to_device(plan->gemm, &a, rows * columns * real_bytes);
  for (int64_t first = 0; !status && first < items; first += most)
    status = multiply(plan, a, (int)rows, (int)columns, (int)DG_MIN(most, items - first),
                      x + first * columns * real_bytes, y + first * rows * real_bytes);
  plan->status = status;
  return 0;
}

void dg_gemm_destroy(dg_gemm *gemm) {
  if (!gemm) return;
  if (gemm->handle && dg_cuda_enter() == DG_OK) {
    gemm->destroy(gemm->handle);
    dg_cuda_leave(DG_OK);
  }
  for (device_matrix *each = gemm->matrices, *next; each; each = next) {
    next = each->next;
    dg_cuda_free(each->on_device);
    free(each);
  }
  free(gemm);
}
