# Under FetchContent or add_subdirectory. dgc needs clang and its own flags, whatever the outer project uses, so it is
# built and installed apart while that project is configured, and then found like any installation.
set(DG_CMAKE_ARGS "" CACHE STRING "More arguments for configuring dgc, as a list")

function(_dg_run)
  execute_process(COMMAND ${CMAKE_COMMAND} -E env --unset=CC --unset=CXX --unset=CFLAGS --unset=CXXFLAGS --unset=LDFLAGS
                          --unset=DESTDIR ${CMAKE_COMMAND} ${ARGN}
                  RESULT_VARIABLE failed OUTPUT_VARIABLE log ERROR_VARIABLE log)
  if(failed)
    message(FATAL_ERROR "dgc could not be built. docs/install.md lists what it needs.\n${log}")
  endif()
endfunction()

set(own ${CMAKE_CURRENT_BINARY_DIR})
cmake_host_system_information(RESULT jobs QUERY NUMBER_OF_LOGICAL_CORES)
if(DEFINED ENV{CMAKE_BUILD_PARALLEL_LEVEL})
  set(jobs $ENV{CMAKE_BUILD_PARALLEL_LEVEL})
endif()

message(STATUS "Building dgc, which takes a few minutes the first time")
_dg_run(-S ${CMAKE_CURRENT_SOURCE_DIR} -B ${own}/build --compile-no-warning-as-error -DDG_EXAMPLES=OFF -DDG_TESTS=OFF
        ${DG_CMAKE_ARGS})
_dg_run(--build ${own}/build --parallel ${jobs})
_dg_run(--install ${own}/build --prefix ${own}/install)
set(dg_DIR ${own}/install/lib/cmake/dg)
find_package(dg REQUIRED CONFIG GLOBAL)
