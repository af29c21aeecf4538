// The installed dg-mpi and dg-checkpoint link, through CMake and through pkg-config.
// REQUIRES: dg-mpi && dg-checkpoint && !sanitizers
// RUN: rm -rf %t && mkdir %t && cd %t && cmake --install %{build} --prefix first > /dev/null && mv first moved
// RUN: printf '%%s\n' 'cmake_minimum_required(VERSION 3.20)' 'project(user C)' 'find_package(dg REQUIRED)' \
// RUN:   'add_executable(user %s)' 'target_link_libraries(user dg::mpi dg::checkpoint)' > CMakeLists.txt
// RUN: cmake -B made -G Ninja -DCMAKE_PREFIX_PATH=%t/moved && ninja -C made && made/user
// RUN: cc %s $(PKG_CONFIG_PATH=moved/lib/pkgconfig pkg-config --cflags --libs dg-mpi dg-checkpoint) -o user && ./user
#include <dg_checkpoint.h>
#include <dg_mpi.h>
#include <stddef.h>

int main(void) {
  dg_mesh *mesh;
  const bool needs_mpi_running = dg_mesh_read_mpi((MPI_Comm){0}, "a.msh", &mesh) == DG_ERROR_MPI;
  return !(needs_mpi_running && dg_checkpoint_read(NULL, NULL, 0) == DG_ERROR_ARGUMENT);
}
