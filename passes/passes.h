// The passes. Each rewrites a module, runs alone under dg-opt, and fails only after reporting an error.
#pragma once

#include "ir.h"

// Before --dg-form-chains a kernel is a graph of whole fields. After it, each step is in a chain.
typedef enum { BEFORE_CHAINS, IN_CHAINS } kernel_form;

typedef struct {
  const char *name, *summary;
  const char *option; // the one flag that it takes, or NULL
  kernel_form needs;  // of one that runs on each kernel
  // One of the two is set.
  bool (*run_on_kernel)(MlirOperation kernel, bool option);
  bool (*run_on_module)(MlirOperation module);
} pass;

extern const pass fuse_gradients_pass, expand_operators_pass, share_faces_pass, apply_hints_pass, fold_operators_pass,
    fold_moments_pass, fuse_broadcasts_pass, factor_geometry_pass, specialize_interior_pass, split_pass,
    form_chains_pass, cache_block_pass, carry_levels_pass, convert_layouts_pass, stream_results_pass, tile_planes_pass,
    fuse_epilogues_pass, unnormalize_pass, promote_shared_pass, shape_launches_pass, to_gpu_pass, assign_storage_pass,
    call_gemm_pass, find_opposites_pass, share_reciprocals_pass, to_openmp_pass;

// Reports an error if it has the other.
bool expect_form(MlirOperation kernel, kernel_form needed, const char *pass_name);

// Makes them, and MLIR's own, known by name to pass pipelines.
void register_passes(void);
