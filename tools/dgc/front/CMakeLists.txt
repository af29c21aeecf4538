file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(dgc-front STATIC ${sources})
target_include_directories(dgc-front PRIVATE .)
target_link_libraries(dgc-front PUBLIC dg-dialect)
