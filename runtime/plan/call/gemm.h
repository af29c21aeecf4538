// A constant matrix times every item, by cuBLAS or CBLAS. The library is loaded by the first call that needs it.
#pragma once

typedef struct dg_gemm dg_gemm;

// Takes NULL too.
void dg_gemm_destroy(dg_gemm *gemm);
