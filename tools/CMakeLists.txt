add_subdirectory(dgc/front)

add_executable(dgc dgc/main.c dgc/options.c dgc/output.c)
target_compile_definitions(dgc PRIVATE DGC_VERSION="${PROJECT_VERSION}")
target_link_libraries(dgc PRIVATE dgc-front dg-passes)

add_executable(dg-opt dg-opt/main.cpp)
target_link_libraries(dg-opt PRIVATE dg-passes)
