add_library(dg STATIC
  base/arena.c base/collective.c base/error.c
  element/basis.c element/matrix.c element/operators.c element/points.c element/reference.c element/shape.c
  element/triangle_rules.c)
target_include_directories(dg PUBLIC include PRIVATE .)
target_link_libraries(dg PUBLIC OpenMP::OpenMP_C m)
add_subdirectory(cuda)
add_subdirectory(mesh)
add_subdirectory(plan)
add_subdirectory(output)

# For the compiler and the unit tests, which share the reference elements and the module format.
add_library(dg-internal INTERFACE)
target_include_directories(dg-internal INTERFACE .)
target_link_libraries(dg-internal INTERFACE dg)

cmake_path(GET OpenMP_omp_LIBRARY PARENT_PATH openmp_libdir)
configure_file(dg.pc.in ${PROJECT_BINARY_DIR}/lib/pkgconfig/dg.pc @ONLY)

add_subdirectory(mpi)
