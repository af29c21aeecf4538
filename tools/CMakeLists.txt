add_subdirectory(dgc/front)

file(GLOB sources CONFIGURE_DEPENDS dgc/*.c dgc/*.cpp dgc/report/*.c)
add_executable(dgc ${sources})
target_include_directories(dgc PRIVATE dgc)
target_compile_definitions(dgc PRIVATE DGC_VERSION="${PROJECT_VERSION}")
target_link_libraries(dgc PRIVATE dgc-front dg-passes)

add_executable(dg-opt dg-opt/main.cpp)
target_link_libraries(dg-opt PRIVATE dg-passes)
