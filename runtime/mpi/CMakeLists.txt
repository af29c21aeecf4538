find_package(MPI COMPONENTS C QUIET)
find_path(METIS_INCLUDE_DIR metis.h)
find_library(METIS_LIBRARY metis)
if(NOT MPI_C_FOUND OR NOT METIS_INCLUDE_DIR OR NOT METIS_LIBRARY)
  message(STATUS "dg-mpi is left out: it needs MPI and METIS")
  return()
endif()

add_library(dg-mpi STATIC
  channel.c communicator.c cuts.c divide.c partition.c scatter.c sets.c
  parts/groups.c parts/match.c parts/nodes.c parts/part.c parts/periodic.c parts/sources.c parts/stitch.c)
target_include_directories(dg-mpi PRIVATE .. ${METIS_INCLUDE_DIR})
target_link_libraries(dg-mpi PUBLIC dg $<BUILD_INTERFACE:MPI::MPI_C> PRIVATE ${METIS_LIBRARY})
# An installed copy works only with the MPI that it was built with.
target_include_directories(dg-mpi INTERFACE "$<INSTALL_INTERFACE:${MPI_C_INCLUDE_DIRS}>")
target_link_libraries(dg-mpi INTERFACE "$<INSTALL_INTERFACE:${MPI_C_LIBRARIES}>")

list(TRANSFORM MPI_C_INCLUDE_DIRS PREPEND -I OUTPUT_VARIABLE mpi_cflags)
list(JOIN mpi_cflags " " mpi_cflags)
list(JOIN MPI_C_LIBRARIES " " mpi_libs)
publish_library(dg-mpi dg_mpi.h)
