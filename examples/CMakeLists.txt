find_package(PkgConfig REQUIRED)
pkg_check_modules(PNG REQUIRED IMPORTED_TARGET libpng)
set(EXAMPLE_FLAGS "" CACHE STRING "More options for dgc when it compiles the examples, as in -D P=4")
separate_arguments(example_flags UNIX_COMMAND "${EXAMPLE_FLAGS}")

add_library(example-common STATIC
  common/check.c common/march.c common/options.c common/palette.c common/picture.c common/raster.c)
target_include_directories(example-common PUBLIC common)
target_link_libraries(example-common PUBLIC dg PRIVATE PkgConfig::PNG)
dg_add_module(example-common common/scheme.dg)

# Builds bin/NAME from the C files in the folder NAME, and from its PROGRAM, which dgc turns into NAME.o and NAME.h.
function(add_example name program)
  file(GLOB sources CONFIGURE_DEPENDS ${name}/*.c)
  add_executable(${name} ${sources})
  dg_add_module(${name} ${name}/${program} NAME ${name} OPTIONS ${example_flags})
  target_link_libraries(${name} PRIVATE example-common)
endfunction()

add_example(vortex vortex.dg)
add_example(taylor_green taylor_green.dg)
add_example(shallow_water basin.dg)
add_example(couette couette.dg)
add_example(cylinder cylinder.dg)
