// Which GPU a process takes. The extern sees the context in which its plan works.
// REQUIRES: ptxas
// RUN: mkdir -p %t && cd %t && dgc %S/Inputs/device.dg --target=cuda
// RUN: %{cc} -I. %s device.o %{libdg} -L%{build}/lib/gpusim -lcuda -o device
// RUN: for way in first current set; do %{with-simulator} DG_GPUSIM_DEVICES=3 ./device $way || exit; done
// RUN: %{with-simulator} DG_GPUSIM_DEVICES=0 ./device none
#include "device.h"
#include "Inputs/expect.h"
#include "gpusim/libcuda/cuda.h"

static int current_device(void) {
  CUdevice device = -1;
  EXPECT(cuCtxGetDevice(&device) == CUDA_SUCCESS);
  return device;
}

int note_device(void *context, double *ordinal) {
  (void)context;
  *ordinal = current_device();
  return 0;
}

// As cudaSetDevice does.
static void make_current(int device) {
  CUcontext context;
  EXPECT(!cuInit(0) && !cuDevicePrimaryCtxRetain(&context, device) && !cuCtxSetCurrent(context));
}

static void expect_plans_on(int device) {
  device_plan *plan;
  double seen = -1;
  EXPECT_OK(device_create(&plan));
  EXPECT_OK(device_where(plan, &seen));
  EXPECT(seen == device && dg_device() == device);
  device_destroy(plan);
}

static void test_current(void) {
  make_current(2);
  expect_plans_on(2);
  make_current(1);
  device_plan *plan;
  EXPECT_ERROR(device_create(&plan), DG_ERROR_DEVICE, "current GPU is 1, but an earlier plan is on GPU 2");
}

static void test_set(void) {
  make_current(2);
  EXPECT_ERROR(dg_set_device(3), DG_ERROR_ARGUMENT, "there is no GPU 3; the visible ones are 0 to 2");
  EXPECT_ERROR(dg_set_device(-1), DG_ERROR_ARGUMENT, "there is no GPU -1");
  EXPECT_OK(dg_set_device(1));
  expect_plans_on(1);
  EXPECT(current_device() == 2);
  EXPECT_OK(dg_set_device(1));
  EXPECT_ERROR(dg_set_device(0), DG_ERROR_ARGUMENT, "already uses GPU 1");
}

int main(int argc, char **argv) {
  EXPECT(argc == 2 && dg_device() == -1);
  if (strcmp(argv[1], "first") == 0)
    expect_plans_on(0);
  else if (strcmp(argv[1], "current") == 0)
    test_current();
  else if (strcmp(argv[1], "set") == 0)
    test_set();
  else
    EXPECT_ERROR(dg_set_device(0), DG_ERROR_DEVICE, "there is no GPU");
}
