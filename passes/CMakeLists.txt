file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c *.cpp)
add_library(dg-passes STATIC ${sources})
target_include_directories(dg-passes PUBLIC .)
target_link_libraries(dg-passes PUBLIC dg-dialect)
