target_sources(dg PRIVATE
  alignment.c binding.c blocks.c call.c curved.c domain.c externs.c field.c frame.c gemm.c geometry.c halo.c mapping.c
  memory.c metrics.c ordering.c packing.c pages.c plain.c plan.c pool.c prefetch.c processor.c product.c space.c sweep.c together.c)
