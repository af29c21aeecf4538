find_package(PkgConfig REQUIRED)
pkg_check_modules(PNG REQUIRED IMPORTED_TARGET libpng)
set(EXAMPLE_FLAGS "" CACHE STRING "More options for dgc when it compiles the examples, as in -D P=4")
separate_arguments(example_flags UNIX_COMMAND "${EXAMPLE_FLAGS}")

add_library(example-common STATIC
  common/check.c common/march.c common/options.c common/palette.c common/picture.c common/raster.c common/restart.c)
target_include_directories(example-common PUBLIC common)
target_link_libraries(example-common PUBLIC dg PRIVATE PkgConfig::PNG)
dg_add_module(example-common common/scheme.dg)
if(TARGET dg-checkpoint)
  target_compile_definitions(example-common PRIVATE HAS_CHECKPOINTS)
  target_link_libraries(example-common PRIVATE dg-checkpoint)
endif()
add_library(example-alone OBJECT common/alone.c)
target_link_libraries(example-alone PRIVATE dg)

# Builds bin/NAME from the C files in the folder NAME, and from its PROGRAM, which dgc turns into NAME.o and NAME.h.
function(add_example name program)
  file(GLOB sources CONFIGURE_DEPENDS ${name}/*.c)
  add_library(${name}-solver STATIC ${sources})
  dg_add_module(${name}-solver ${name}/${program} NAME ${name} OPTIONS ${example_flags})
  target_link_libraries(${name}-solver PRIVATE example-common)
  add_executable(${name} $<TARGET_OBJECTS:example-alone>)
  target_link_libraries(${name} PRIVATE ${name}-solver)
endfunction()

add_example(vortex vortex.dg)
add_example(taylor_green taylor_green.dg)
add_example(shallow_water basin.dg)
add_example(couette couette.dg)
add_example(cylinder cylinder.dg)

# The same objects under MPI.
if(TARGET dg-mpi)
  add_executable(taylor_green_mpi common/under_mpi.c)
  target_link_libraries(taylor_green_mpi PRIVATE taylor_green-solver dg-mpi)
endif()
