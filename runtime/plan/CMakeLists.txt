target_sources(dg PRIVATE
  binding.c domain.c field.c frame.c halo.c host.c memory.c parting.c plain.c plan.c processor.c product.c
  space.c together.c
  call/call.c call/collapse.c call/externs.c call/gemm.c
  geometry/curved.c geometry/geometry.c geometry/mapping.c geometry/metrics.c geometry/projection.c
  packs/alignment.c packs/ordering.c packs/packing.c
  sweep/blocks.c sweep/pool.c sweep/prefetch.c sweep/sweep.c)
