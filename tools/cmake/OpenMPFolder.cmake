# How dg.pc leads to libomp. Its folder is never named, since whatever else is there, such as an MPI or HDF5, would hide
# the user's own. The system's folders need no flag. For any other, lib/dg has links to libomp alone.
cmake_path(GET OpenMP_omp_LIBRARY PARENT_PATH openmp_libdir)

set(system_libdirs ${CMAKE_PLATFORM_IMPLICIT_LINK_DIRECTORIES} /lib/${CMAKE_LIBRARY_ARCHITECTURE}
                   /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE})
set(openmp_links ${PROJECT_BINARY_DIR}/lib/dg)
file(REMOVE_RECURSE ${openmp_links})
if(openmp_libdir IN_LIST system_libdirs)
  return()
endif()

file(MAKE_DIRECTORY ${openmp_links})
file(GLOB openmp_names RELATIVE ${openmp_libdir} ${openmp_libdir}/libomp.so*)
foreach(name IN LISTS openmp_names)
  file(CREATE_LINK ${openmp_libdir}/${name} ${openmp_links}/${name} SYMBOLIC)
endforeach()
install(DIRECTORY ${openmp_links} DESTINATION lib)
set(pc_openmp_flags [[-L"${libdir}/dg" -Wl,-rpath,"${libdir}/dg" ]])
