add_library(dg STATIC
  base/arena.c base/collective.c base/error.c
  element/basis.c element/matrix.c element/operators.c element/points.c element/reference.c element/shape.c
  element/triangle_rules.c)
target_include_directories(dg PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> PRIVATE .)
target_link_libraries(dg PUBLIC $<BUILD_INTERFACE:OpenMP::OpenMP_C> $<INSTALL_INTERFACE:dg::openmp> m)
# Before glibc 2.34, threads.h is in libpthread. The second flag lets plan/call/gemm.c find a BLAS that is linked
# statically. dg.pc.in has both.
target_link_options(dg INTERFACE -pthread -rdynamic)
add_subdirectory(cuda)
add_subdirectory(mesh)
add_subdirectory(plan)
add_subdirectory(output)

# For the compiler and the unit tests, which share the reference elements and the module format.
add_library(dg-internal INTERFACE)
target_include_directories(dg-internal INTERFACE .)
target_link_libraries(dg-internal INTERFACE dg)

publish_library(dg dg.h)

add_subdirectory(checkpoint)
add_subdirectory(mpi)
