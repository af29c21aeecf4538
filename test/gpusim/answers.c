// Correct kernels give their known answers, whichever compiler made the PTX.
// RUN: %{build-host}
// RUN: %t %S/Inputs/answers.ptx
// RUN: %{llvm-ptx} -O3 -gline-directives-only %S/Inputs/answers.cu -o %t.ptx && %t %t.ptx
// RUN: %{llvm-ptx} -O0 -g %S/Inputs/answers.cu -o %t.ptx && %t %t.ptx
#include "Inputs/host.h"

static CUmodule module;

static void test_axpy(void) {
  double x[100], y[100], a = 0.5;
  int n = COUNT(x);
  for (int i = 0; i < n; i++) x[i] = 2 * i, y[i] = 7;
  CUdeviceptr device_x = upload(x, sizeof x), device_y = upload(y, sizeof y);
  // A launch may read what an earlier one wrote.
  for (int i = 0; i < 2; i++) LAUNCH(module, "axpy", 3, 40, 0, &n, &a, &device_x, &device_y);
  DOWNLOAD(y, device_y);
  for (int i = 0; i < n; i++) EXPECT(y[i] == 7 + 2 * i);
}

static void test_block_sums(void) {
  double x[3 * 128], sums[3];
  for (int i = 0; i < COUNT(x); i++) x[i] = i;
  CUdeviceptr in = upload(x, sizeof x), out = upload(NULL, sizeof sums);
  LAUNCH(module, "block_sums", 3, 128, 128 * sizeof(double), &in, &out);
  DOWNLOAD(sums, out);
  for (int block = 0; block < 3; block++) EXPECT(sums[block] == 128 * (128 * block + 63.5));
}

static void test_transpose(void) {
  float a[16][16];
  for (int i = 0; i < 256; i++) a[i / 16][i % 16] = i;
  CUdeviceptr in = upload(a, sizeof a), out = upload(NULL, sizeof a);
  EXPECT_OK(cuLaunchKernel(find_kernel(module, "transpose"), 2, 2, 1, 8, 8, 1, 0, NULL, (void *[]){&in, &out}, NULL));
  DOWNLOAD(a, out);
  for (int i = 0; i < 256; i++) EXPECT(a[i % 16][i / 16] == i);
}

static void test_bytes(void) {
  signed char bytes[64];
  int widened[64];
  for (int i = 0; i < 64; i++) bytes[i] = -i;
  CUdeviceptr in = upload(bytes, sizeof bytes), out = upload(NULL, sizeof widened);
  LAUNCH(module, "reverse_in_warps", 1, 64, 0, &in, &out);
  DOWNLOAD(widened, out);
  for (int i = 0; i < 64; i++) EXPECT(widened[i] == -(i ^ 31));
}

// Runs a kernel whose only parameter is an array of five rows of 32.
static void run_one_warp(const char *name, int out[5][32]) {
  CUdeviceptr address = upload(NULL, 5 * sizeof *out);
  LAUNCH(module, name, 1, 32, 0, &address);
  EXPECT_OK(cuMemcpyDtoH_v2(out, address, 5 * sizeof *out));
}

static void test_collectives(void) {
  int out[5][32];
  run_one_warp("collectives", out);
  for (int lane = 0; lane < 32; lane++) {
    EXPECT(out[0][lane] == lane * (lane + 1) / 2 && out[1][lane] == 31 * 32 / 2);
    EXPECT(out[2][lane] == (lane < 29 ? lane + 3 : lane));
    EXPECT(out[3][lane] == (lane < 16 ? 5 : 40) && out[4][lane] == 0x11111111);
  }
}

static int greatest_common_divisor(int a, int b) {
  int divisor = a;
  while (a % divisor || b % divisor) divisor--;
  return divisor;
}

static void test_divergence(void) {
  int out[5][32];
  run_one_warp("diverge", out);
  for (int t = 0; t < 32; t++)
    EXPECT(out[0][t ^ 1] == (t % 2 ? greatest_common_divisor(45, t) : -greatest_common_divisor(48, t + 2) * t));
}

static void test_generic_pointers(void) {
  int out[5][32];
  run_one_warp("generic_pointers", out);
  const int factors[3] = {10103, 10301, 30101};
  for (int t = 0; t < 32; t++) EXPECT(out[0][t] == t * factors[t % 3]);
}

static void test_tables(void) {
  double out[2][5];
  struct {
    signed char scale;
    int values[5];
    CUdeviceptr out;
  } table = {-2, {10, 20, 30, 40, 50}, upload(NULL, sizeof out)};
  LAUNCH(module, "tables", 1, 5, 0, &table);
  DOWNLOAD(out, table.out);
  for (int t = 0; t < 5; t++) {
    EXPECT(out[0][t] == -20 * (t + 1));
    EXPECT(out[1][t] == (t == 2 ? 130 : 30) + t * t + (t < 3 ? 1 << t : 0) + 2);
  }
}

static void test_vectors(void) {
  float v[12];
  for (int i = 0; i < 12; i++) v[i] = i;
  CUdeviceptr address = upload(v, sizeof v);
  LAUNCH(module, "rotate_vectors", 1, 3, 0, &address);
  DOWNLOAD(v, address);
  for (int i = 0; i < 12; i++) EXPECT(v[i] == i - i % 4 + (i + 1) % 4);
}

int main(int argc, char **argv) {
  EXPECT(argc == 2);
  open_device();
  module = load_file(argv[1]);
  test_axpy();
  test_block_sums();
  test_transpose();
  test_bytes();
  test_collectives();
  test_divergence();
  test_generic_pointers();
  test_tables();
  test_vectors();
  EXPECT_OK(cuDevicePrimaryCtxRelease_v2(0));
}
