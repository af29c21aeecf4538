file(GLOB sources CONFIGURE_DEPENDS *.c *.cpp analysis/*.c graphs/*.c matrices/*.c opposites/*.c transforms/*.c
  lowering/*.c to_gpu/*.c to_openmp/*.c)
add_library(dg-passes STATIC ${sources})
target_include_directories(dg-passes PUBLIC .)
target_link_libraries(dg-passes PUBLIC dg-dialect)
