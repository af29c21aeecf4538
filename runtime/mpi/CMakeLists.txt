find_package(MPI COMPONENTS C QUIET)
find_path(METIS_INCLUDE_DIR metis.h)
find_library(METIS_LIBRARY metis)
if(NOT MPI_C_FOUND OR NOT METIS_INCLUDE_DIR OR NOT METIS_LIBRARY)
  message(STATUS "dg-mpi is left out: it needs MPI and METIS")
  return()
endif()

# From 5.2 on, METIS as its authors build it calls GKlib without linking to it. Most distributions' do not need it.
include(CheckLibraryExists)
set(metis_libs ${METIS_LIBRARY})
set(CMAKE_REQUIRED_LIBRARIES m)
set(CMAKE_REQUIRED_QUIET ON)
check_library_exists(${METIS_LIBRARY} METIS_PartGraphRecursive "" METIS_LINKS_ALONE)
if(NOT METIS_LINKS_ALONE)
  cmake_path(GET METIS_LIBRARY PARENT_PATH metis_libdir)
  find_library(GKLIB_LIBRARY GKlib HINTS ${metis_libdir})
  if(NOT GKLIB_LIBRARY)
    message(STATUS "dg-mpi is left out: ${METIS_LIBRARY} does not link without GKlib; set GKLIB_LIBRARY to its path")
    unset(METIS_LINKS_ALONE CACHE)
    return()
  endif()
  list(APPEND metis_libs ${GKLIB_LIBRARY})
endif()

add_library(dg-mpi STATIC
  channel.c communicator.c cuts.c divide.c partition.c scatter.c sets.c
  parts/groups.c parts/match.c parts/nodes.c parts/part.c parts/periodic.c parts/sources.c parts/stitch.c)
target_include_directories(dg-mpi PRIVATE .. ${METIS_INCLUDE_DIR})
target_link_libraries(dg-mpi PUBLIC dg $<BUILD_INTERFACE:MPI::MPI_C> PRIVATE ${metis_libs} m)
# An installed copy works only with the MPI that it was built with.
target_include_directories(dg-mpi INTERFACE "$<INSTALL_INTERFACE:${MPI_C_INCLUDE_DIRS}>")
target_link_libraries(dg-mpi INTERFACE "$<INSTALL_INTERFACE:${MPI_C_LIBRARIES}>")

list(TRANSFORM MPI_C_INCLUDE_DIRS PREPEND -I OUTPUT_VARIABLE mpi_cflags)
list(JOIN mpi_cflags " " mpi_cflags)
list(JOIN MPI_C_LIBRARIES " " mpi_libs)
list(JOIN metis_libs " " metis_libs)
publish_library(dg-mpi dg_mpi.h)
