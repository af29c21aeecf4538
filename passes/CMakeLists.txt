add_library(dg-passes STATIC
  Registration.cpp passes.c target.c)
target_include_directories(dg-passes PUBLIC .)
target_link_libraries(dg-passes PUBLIC dg-dialect)
