// Each limit on a module or a launch: the last value within it, and the first beyond.
// RUN: %{build-host}
// RUN: %t 90 232448 2>&1 | FileCheck %s
// RUN: env DG_GPUSIM_ARCH=80 %t 80 166912 2>&1 | FileCheck %s
#include <stdarg.h>

#include "Inputs/host.h"

#define HEADER ".version 8.0 .target sm_80 .address_size 64\n"
#define WITH_SHARED HEADER ".entry k() { .shared .b8 s[%d]; st.shared.b8 [s], 0; }"

static CUmodule module;

__attribute__((format(printf, 1, 2))) static CUresult load(const char *format, ...) {
  char text[512];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);
  return cuModuleLoadData(&module, text);
}

static CUresult launch(const unsigned grid[3], const unsigned block[3], unsigned shared_bytes) {
  return cuLaunchKernel(find_kernel(module, "k"), grid[0], grid[1], grid[2], block[0], block[1], block[2], shared_bytes,
                        NULL, NULL, NULL);
}

static const unsigned one[3] = {1, 1, 1};
static CUresult with_block(unsigned x, unsigned y, unsigned z) { return launch(one, (unsigned[]){x, y, z}, 0); }
static CUresult with_grid(unsigned x, unsigned y, unsigned z) { return launch((unsigned[]){x, y, z}, one, 0); }

#define EXPECT_REFUSED(call) EXPECT((call) == CUDA_ERROR_INVALID_VALUE)
#define EXPECT_REJECTED(call) EXPECT((call) == CUDA_ERROR_INVALID_PTX)

static void test_extents(void) {
  EXPECT_OK(load(HEADER ".entry k() { ret; }"));
  EXPECT(!with_block(1024, 1, 1) && !with_block(1, 1024, 1) && !with_block(4, 4, 64));
  EXPECT_REFUSED(with_block(1025, 1, 1)); // CHECK: kernel k: the block's x extent is 1025, not from 1 to 1024
  EXPECT_REFUSED(with_block(1, 1025, 1)); // CHECK: the block's y extent
  EXPECT_REFUSED(with_block(1, 1, 65));   // CHECK: the block's z extent
  EXPECT_REFUSED(with_block(0, 1, 1));    // CHECK: the block's x extent is 0
  EXPECT_REFUSED(with_block(41, 25, 1));  // CHECK: 1025 threads in a block, and the limit is 1024

  EXPECT(!with_grid(65536, 1, 1) && !with_grid(1, 65535, 1) && !with_grid(1, 1, 65535));
  EXPECT_REFUSED(with_grid(1u << 31, 1, 1)); // CHECK: the grid's x extent
  EXPECT_REFUSED(with_grid(1, 65536, 1));    // CHECK: the grid's y extent
  EXPECT_REFUSED(with_grid(1, 1, 65536));    // CHECK: the grid's z extent
  EXPECT_REFUSED(with_grid(0, 1, 1));        // CHECK: the grid's x extent is 0

  EXPECT_OK(load(HEADER ".entry k() .maxntid 64, 2 .minnctapersm 2 { ret; }"));
  EXPECT_OK(with_block(1, 128, 1));
  EXPECT_REFUSED(with_block(129, 1, 1)); // CHECK: 129 threads in a block, and the limit is 128

  EXPECT_OK(load(HEADER ".entry k() .reqntid 64, 2 { ret; }"));
  EXPECT_OK(with_block(64, 2, 1));
  EXPECT_REFUSED(with_block(128, 1, 1)); // CHECK: the block is (128,1,1), and .reqntid is (64,2,1)
}

static void test_shared(int most) {
  EXPECT_OK(load(WITH_SHARED, 49152));
  EXPECT_REJECTED(load(WITH_SHARED, 49153)); // CHECK: k has 49153 bytes of shared variables, and the limit is 49152

  EXPECT_OK(load(WITH_SHARED, 1024));
  EXPECT_OK(launch(one, one, 49152 - 1024));
  EXPECT_REFUSED(launch(one, one, 49152 - 1023)); // CHECK: 48129 bytes of dynamic shared memory

  const CUfunction_attribute opt_in = CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;
  EXPECT_REFUSED(cuFuncSetAttribute(find_kernel(module, "k"), opt_in, most - 1023)); // CHECK: has room for
  EXPECT_OK(cuFuncSetAttribute(find_kernel(module, "k"), opt_in, most - 1024));
  EXPECT_OK(launch(one, one, most - 1024));
  EXPECT_REFUSED(launch(one, one, most - 1023)); // CHECK: the function's attribute allows
}

static void test_other_spaces(void) {
#define WITH_PARAMETER ".version %s .target sm_80 .address_size 64 .entry k(.param .b8 p[%d]) { ret; }"
  EXPECT(!load(WITH_PARAMETER, "8.0", 4096) && !load(WITH_PARAMETER, "8.1", 32764));
  EXPECT_REFUSED(with_grid(1, 1, 1));                  // CHECK: parameter 0 is missing
  EXPECT_REJECTED(load(WITH_PARAMETER, "8.0", 4097));  // CHECK: 4097 bytes of param variables
  EXPECT_REJECTED(load(WITH_PARAMETER, "8.1", 32765)); // CHECK: 32765 bytes of param variables

  EXPECT_OK(load(HEADER ".const .b8 c[65536];"));
  EXPECT_REJECTED(load(HEADER ".const .b8 c[65537];")); // CHECK: 65537 bytes of const variables
}

static void test_versions(int sm) {
  EXPECT_OK(load(".version 9.0 .target sm_%d .address_size 64", sm));
  EXPECT_REJECTED(load(".version 9.0 .target sm_%d .address_size 64", sm + 10)); // CHECK: cannot run on sm_
  EXPECT(load(".version 9.9 .target sm_80 .address_size 64") == CUDA_ERROR_UNSUPPORTED_PTX_VERSION);
  EXPECT(load("\177ELF") == CUDA_ERROR_NO_BINARY_FOR_GPU);
}

static void test_bad_text(void) {
  // CHECK: PTX line 3: unknown instruction 'frobnicate.b32' in k
  EXPECT_REJECTED(load(HEADER ".entry k() { .reg .b32 r;\n frobnicate.b32 r, r; }"));
  // CHECK: unknown instruction 'ld.global.quickly.b32'
  EXPECT_REJECTED(load(HEADER ".entry k() { .reg .b32 r; ld.global.quickly.b32 r, [0]; }"));
  // CHECK: add.s32 takes 3 operands, not 2
  EXPECT_REJECTED(load(HEADER ".entry k() { .reg .b32 r; add.s32 r, r; }"));
  // CHECK: r is not a known register
  EXPECT_REJECTED(load(HEADER ".entry k() { { .reg .b32 r; } mov.b32 r, 0; }"));
  // CHECK: bra needs a label of this function
  EXPECT_REJECTED(load(HEADER ".entry k() { bra nowhere; }"));
  // CHECK: __nv_exp is not defined in this module
  EXPECT_REJECTED(load(HEADER ".extern .func __nv_exp(); .entry k() { call __nv_exp; }"));
  // CHECK: recursion is not supported
  EXPECT_REJECTED(load(HEADER ".func f(); .func f() { call f; } .entry k() { call f; }"));
  // CHECK: expected an instruction, found the end of the text
  EXPECT_REJECTED(load(HEADER ".entry k() { ret;"));
}

int main(int argc, char **argv) {
  EXPECT(argc == 3);
  open_device();
  test_extents();
  test_shared(strtol(argv[2], NULL, 10));
  test_other_spaces();
  test_versions(strtol(argv[1], NULL, 10));
  test_bad_text();
  EXPECT_OK(cuCtxSynchronize());
}
