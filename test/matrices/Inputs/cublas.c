// A stand-in for the part of cuBLAS that libdg calls, after NVIDIA's manual, on the simulated GPU. It refuses what the
// manual refuses. $CUBLAS_FAILS names a call that is to fail, and each gemm prints its sizes.
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "gpusim/libcuda/cuda.h"

enum { SUCCESS = 0, NOT_INITIALIZED = 1, ALLOC_FAILED = 3, INVALID_VALUE = 7, EXECUTION_FAILED = 13 };
enum { OP_N, OP_T, OP_C };

// A handle is tied to the context that was current when it was made.
typedef struct {
  CUcontext context;
} handle;

static int live_handles;

__attribute__((destructor)) static void report_leaks(void) {
  if (live_handles) _Exit(99);
}

static bool is_told_to_fail(const char *call) {
  const char *named = getenv("CUBLAS_FAILS");
  return named && strcmp(named, call) == 0;
}

static CUcontext current_context(void) {
  CUcontext context = NULL;
  cuCtxGetCurrent(&context);
  return context;
}

int cublasCreate_v2(handle **made) {
  if (!current_context()) return NOT_INITIALIZED;
  *made = is_told_to_fail("create") ? NULL : malloc(sizeof **made);
  if (!*made) return ALLOC_FAILED;
  (*made)->context = current_context();
  live_handles++;
  return SUCCESS;
}

int cublasDestroy_v2(handle *own) {
  if (!own || own->context != current_context()) return NOT_INITIALIZED;
  free(own);
  live_handles--;
  return SUCCESS;
}

// The host's copy of a column-major matrix on the device. It has no entries if the address is not the device's.
typedef struct {
  void *entries;
  size_t bytes, real_bytes;
  int leading;
  bool is_transposed;
} matrix;

static matrix fetched(const void *address, int op, int rows, int columns, int leading, size_t real_bytes) {
  const size_t count = op == OP_N ? (size_t)leading * (columns - 1) + rows : (size_t)leading * (rows - 1) + columns;
  matrix copy = {malloc(count * real_bytes), count * real_bytes, real_bytes, leading, op != OP_N};
  if (cuMemcpyDtoH_v2(copy.entries, (CUdeviceptr)address, copy.bytes)) free(copy.entries), copy.entries = NULL;
  return copy;
}

static double entry(matrix of, size_t row, size_t column) {
  const size_t at = of.is_transposed ? row * of.leading + column : column * of.leading + row;
  return of.real_bytes == sizeof(float) ? ((float *)of.entries)[at] : ((double *)of.entries)[at];
}

// C = alpha op(A) op(B) + beta C, where op(A) is m by k. If beta is 0, C need not hold numbers.
static int gemm(handle *own, int op_a, int op_b, int m, int n, int k, double alpha, const void *A, int lda,
                const void *B, int ldb, double beta, void *C, int ldc, size_t real_bytes) {
  if (!own || own->context != current_context()) return NOT_INITIALIZED;
  if (m < 0 || n < 0 || k < 0 || op_a < OP_N || op_a > OP_C || op_b < OP_N || op_b > OP_C || lda < 1 || ldb < 1 ||
      ldc < 1 || lda < (op_a == OP_N ? m : k) || ldb < (op_b == OP_N ? k : n) || ldc < m)
    return INVALID_VALUE;
  if (is_told_to_fail("gemm")) return EXECUTION_FAILED;
  printf("gemm of %d by %d by %d\n", m, n, k);
  if (!m || !n) return SUCCESS;
  const matrix a = fetched(A, op_a, m, k, lda, real_bytes), b = fetched(B, op_b, k, n, ldb, real_bytes),
               c = fetched(C, OP_N, m, n, ldc, real_bytes);
  const bool is_valid = a.entries && b.entries && c.entries;
  for (size_t j = 0; is_valid && j < (size_t)n; j++)
    for (int i = 0; i < m; i++) {
      double sum = beta != 0 ? beta * entry(c, i, j) : 0;
      for (int l = 0; l < k; l++) sum += alpha * entry(a, i, l) * entry(b, l, j);
      if (real_bytes == sizeof(float))
        ((float *)c.entries)[j * ldc + i] = (float)sum;
      else
        ((double *)c.entries)[j * ldc + i] = sum;
    }
  const bool has_failed = !is_valid || cuMemcpyHtoD_v2((CUdeviceptr)C, c.entries, c.bytes);
  free(a.entries), free(b.entries), free(c.entries);
  return has_failed ? EXECUTION_FAILED : SUCCESS;
}

// By default, alpha and beta are on the host.
int cublasDgemm_v2(handle *own, int op_a, int op_b, int m, int n, int k, const double *alpha, const double *A, int lda,
                   const double *B, int ldb, const double *beta, double *C, int ldc) {
  return gemm(own, op_a, op_b, m, n, k, *alpha, A, lda, B, ldb, *beta, C, ldc, sizeof(double));
}

int cublasSgemm_v2(handle *own, int op_a, int op_b, int m, int n, int k, const float *alpha, const float *A, int lda,
                   const float *B, int ldb, const float *beta, float *C, int ldc) {
  return gemm(own, op_a, op_b, m, n, k, *alpha, A, lda, B, ldb, *beta, C, ldc, sizeof(float));
}
