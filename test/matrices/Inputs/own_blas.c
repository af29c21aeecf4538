// A BLAS in f32 that says when it is called: with -DFORTRAN only that interface, and else only CBLAS in 64-bit
// integers.
#include <stdint.h>
#include <stdio.h>

// C = A^T B, by columns.
static void multiply(int64_t m, int64_t n, int64_t k, const float *a, const float *b, float *c) {
  puts("own BLAS");
  for (int64_t i = 0; i < m * n; i++) {
    double sum = 0;
    for (int64_t l = 0; l < k; l++) sum += a[i % m * k + l] * b[i / m * k + l];
    c[i] = (float)sum;
  }
}

#ifdef FORTRAN
void sgemm_(const char *op_a, const char *op_b, const int *m, const int *n, const int *k, const float *alpha,
            const float *a, const int *lda, const float *b, const int *ldb, const float *beta, float *c,
            const int *ldc) {
  if (*op_a == 'T' && *op_b == 'N' && *alpha == 1 && *beta == 0 && *lda == *k && *ldb == *k && *ldc == *m)
    multiply(*m, *n, *k, a, b, c);
}
#else
void cblas_sgemm(int layout, int op_a, int op_b, int64_t m, int64_t n, int64_t k, float alpha, const float *a,
                 int64_t lda, const float *b, int64_t ldb, float beta, float *c, int64_t ldc) {
  if (layout == 102 && op_a == 112 && op_b == 111 && alpha == 1 && beta == 0 && lda == k && ldb == k && ldc == m)
    multiply(m, n, k, a, b, c);
}
#endif
