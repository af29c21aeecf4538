// Each planted fault is described in one line, and fails the first call that waits and every call after it.
// RUN: %{build-host}
// RUN: %t %S/Inputs/faults.ptx 2>&1 | FileCheck %s --implicit-check-not=gpusim:
#include "Inputs/host.h"

static const char *path;

static void run(const char *name, int blocks, int threads) {
  open_device();
  CUmodule module = load_file(path);
  struct {
    CUdeviceptr x;
    int n[2];
  } arguments = {upload(NULL, 64 * sizeof(int))};
  // The second launch is accepted, and never runs.
  for (int i = 0; i < 2; i++) LAUNCH(module, name, blocks, threads, 100, &arguments, arguments.n);
  const CUresult error = cuCtxSynchronize();
  fprintf(stderr, "%s\n", error_name(error));
  EXPECT(error != CUDA_SUCCESS);
  EXPECT(cuCtxSynchronize() == error && cuMemAlloc_v2(&arguments.x, 8) == error);
  EXPECT_OK(cuDevicePrimaryCtxRelease_v2(0));
}

// clang-format off
static void plant_bad_addresses(void) {
  run("global_overrun", 1, 64);
  // CHECK: gpusim: kernel global_overrun, PTX line {{[0-9]+}}, block (0,0,0), thread (63,0,0): out of bounds: write of 4 bytes at offset 256 of global allocation (256 bytes)
  // CHECK-NEXT: CUDA_ERROR_ILLEGAL_ADDRESS
  run("global_underrun", 1, 1);
  // CHECK: gpusim: {{.*}} out of bounds: write of 4 bytes at offset -4 of global allocation
  run("null_pointer", 1, 1);
  // CHECK: gpusim: {{.*}} out of bounds: write at 0x0, which is no {{.*}} address
  run("misaligned", 1, 1);
  // CHECK: gpusim: {{.*}} misaligned: write of 8 bytes at offset 4 of global allocation
  // CHECK-NEXT: CUDA_ERROR_MISALIGNED_ADDRESS
  run("shared_overrun", 1, 64);
  // CHECK: gpusim: {{.*}} thread (63,0,0): out of bounds: write of 4 bytes at offset 256 of shared variable s (256 bytes)
  run("dynamic_overrun", 1, 64);
  // CHECK: gpusim: {{.*}} thread (25,0,0): out of bounds: write of 4 bytes at offset 100 of shared variable dynamic (100 bytes)
  run("const_overrun", 1, 64);
  // CHECK: gpusim: {{.*}} thread (4,0,0): out of bounds: read of 4 bytes at offset 16 of const variable constants
  run("local_overrun", 1, 64);
  // CHECK: gpusim: {{.*}} thread (4,0,0): out of bounds: write of 4 bytes at offset 16 of local variable
  run("param_overrun", 1, 64);
  // CHECK: gpusim: {{.*}} thread (2,0,0): out of bounds: read of 4 bytes at offset 16 of param variable
  run("unwritten", 1, 64);
  // CHECK: gpusim: {{.*}} thread (40,0,0): unwritten: read of 4 bytes at offset 160 of shared variable s
  // CHECK-NEXT: CUDA_ERROR_LAUNCH_FAILED
  run("left_over", 2, 1);
  // CHECK: gpusim: {{.*}} block (1,0,0), thread (0,0,0): unwritten:
}

static void plant_races(void) {
  run("write_write", 1, 64);
  // CHECK: gpusim: {{.*}} thread (1,0,0): race: write {{.*}} offset 0 of shared {{.*}}, written on line {{[0-9]+}} by thread (0,0,0) with no barrier between
  // CHECK-NEXT: CUDA_ERROR_LAUNCH_FAILED
  run("missing_barrier", 1, 64);
  // CHECK: gpusim: {{.*}} thread (0,0,0): race: read {{.*}} offset 4 of shared {{.*}}, written {{.*}} by thread (1,0,0)
  run("missing_second_barrier", 1, 64);
  // CHECK: gpusim: {{.*}} thread (32,0,0): race: read {{.*}} offset 0 of shared {{.*}}, written {{.*}} by thread (0,0,0)
  run("one_reader_writes", 1, 32);
  // CHECK: gpusim: {{.*}} thread (0,0,0): race: write {{.*}} offset 0 of shared {{.*}}, read by another thread
  run("warp_barrier_only", 1, 64);
  // CHECK: gpusim: {{.*}} thread (32,0,0): race: read {{.*}} by thread (0,0,0)
  run("global_in_block", 1, 64);
  // CHECK: gpusim: {{.*}} thread (0,0,0): race: read {{.*}} offset 4 of global {{.*}} by thread (1,0,0)
  run("global_across_blocks", 2, 1);
  // CHECK: gpusim: {{.*}} block (1,0,0), thread (0,0,0): race: write {{.*}}, read on line {{[0-9]+}} by another block
  run("overlapping_widths", 1, 64);
  // CHECK: gpusim: {{.*}} thread (32,0,0): race: write of 1 bytes at offset 5 of global {{.*}} by thread (0,0,0)
  run("write_then_nc", 1, 64);
  // CHECK: gpusim: {{.*}} ld.global.nc of what the launch writes: read {{.*}}, written on line
  run("nc_then_write", 1, 64);
  // CHECK: gpusim: {{.*}} ld.global.nc of what the launch writes: write {{.*}}, read on line
}

static void plant_bad_control(void) {
  run("barrier_skipped", 1, 64);
  // CHECK: gpusim: {{.*}} divergent barrier: thread (48,0,0) exited without it
  run("two_barriers", 1, 64);
  // CHECK: gpusim: {{.*}} divergent barrier: thread (32,0,0) waits at another, on line
  run("shuffle_all", 1, 40);
  // CHECK: gpusim: {{.*}} thread (32,0,0): the member mask 0xffffffff names lane 8, which the block does not have
  run("shuffle_exited", 1, 32);
  // CHECK: gpusim: {{.*}} names lane 20, which has exited
  run("shuffle_without_self", 1, 32);
  // CHECK: gpusim: {{.*}} thread (16,0,0): the member mask 0x0000ffff leaves out this lane
  run("trap", 2, 64);
  // CHECK: gpusim: kernel trap, PTX line {{[0-9]+}}, block (1,0,0), thread (33,0,0): trap
  // CHECK-NEXT: CUDA_ERROR_LAUNCH_FAILED
}
// clang-format on

int main(int argc, char **argv) {
  EXPECT(argc == 2);
  path = argv[1];
  plant_bad_addresses();
  plant_races();
  plant_bad_control();
}
