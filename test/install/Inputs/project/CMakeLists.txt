# A user's project, in C++ alone and built by GCC.
cmake_minimum_required(VERSION 3.20)
project(user LANGUAGES CXX)

if(REPOSITORY)
  include(FetchContent)
  FetchContent_Declare(dg GIT_REPOSITORY ${REPOSITORY} GIT_TAG ${TAG})
  FetchContent_MakeAvailable(dg)
else()
  find_package(dg 0.1 REQUIRED)
endif()

dg_add_module(physics sound.dg IMPORT_DIRS constants DEFINES "gamma=8 / 4")

add_executable(user main.cpp)
target_link_libraries(user physics)
dg_add_module(user sound.dg NAME single IMPORT_DIRS constants OPTIONS --precision=f32)
