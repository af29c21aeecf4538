// The corners of single instructions, with answers worked out from the PTX ISA's definitions.
// RUN: %{build-host}
// RUN: %t
#include "Inputs/host.h"

// The code leaves its answer in r (32 bits), d (64 bits) or p (a predicate); all start as zero.
typedef struct {
  const char *code;
  uint64_t answer;
} example;

static const example examples[] = {
    {"div.s32 r, -7, 2;", 0xfffffffd},
    {"rem.s32 r, -7, 2;", 0xffffffff},
    {"div.s32 r, 0x80000000, -1;", 0x80000000},
    {"mul.hi.s32 r, -1, 2;", 0xffffffff},
    {"mul.hi.u64 d, -1, -1;", 0xfffffffffffffffe},
    {"mad.wide.s32 d, -3, 4, 0x100000000;", 0xfffffff4},
    {"add.u32 r, -1, 3; mul.wide.u32 d, r, 5; mov.b32 r, 0;", 10},
    {"add.sat.s32 r, 0x7fffffff, 1;", 0x7fffffff},
    {"add.s16x2 r, 0x0001ffff, 0x00020002;", 0x00030001},
    {"min.u32 r, -1, 1;", 1},
    {"shl.b32 r, 1, 32;", 0},
    {"shr.s32 r, -8, 99;", 0xffffffff},
    {"shr.u32 r, -8, 28;", 15},
    {"shf.l.wrap.b32 r, 0x80000000, 1, 33;", 3},
    {"shf.r.clamp.b32 r, 5, 6, 40;", 6},
    {"bfe.s32 r, 0xf00, 8, 4;", 0xffffffff},
    {"bfe.u32 r, 0xf0000000, 28, 8;", 15},
    {"bfi.b32 r, 0xab, 0xffff, 4, 8;", 0xfabf},
    {"bfind.s32 r, -2;", 0},
    {"bfind.u32 r, 0;", 0xffffffff},
    {"clz.b32 r, 1;", 31},
    {"brev.b32 r, 1;", 0x80000000},
    {"popc.b32 r, -1;", 32},
    {"prmt.b32 r, 0x33221180, 0x77665544, 0x8740;", 0xff774480},
    {"lop3.b32 r, 0xf0, 0xcc, 0xaa, 0x96;", 0x96},
    {"add.cc.u32 r, -1, 1; addc.u32 r, 5, 0;", 6},
    {"sub.cc.u32 r, 0, 1; subc.cc.u32 r, 0, 0; subc.u32 r, 5, 0;", 4},
    {"mad.lo.cc.u32 r, -1, -1, -1; madc.hi.u32 r, -1, -1, 0;", 0xffffffff},
    {"mov.b64 d, {1, 2};", 0x200000001},
    {"mov.b64 {_, r}, 0x200000001;", 2},

    {"add.rn.f32 r, 1.0, 0f33800000;", 0x3f800000}, // 1 + 2^-24 is a tie
    {"add.rp.f32 r, 1.0, 0f33800000;", 0x3f800001},
    {"div.rz.f32 r, 1.0, 3.0;", 0x3eaaaaaa},
    {"div.rm.f64 d, -1.0, 3.0;", 0xbfd5555555555556},
    {"fma.rn.f32 r, 0f3F800001, 0f3F7FFFFE, -1.0;", 0xa8800000}, // (1 + 2^-23) (1 - 2^-23) - 1 = -2^-46
    {"mul.f32 r, 0f00800000, 0.5;", 0x00400000},
    {"mul.ftz.f32 r, 0f00800000, -0.5;", 0x80000000},
    {"add.sat.f32 r, 0.75, 7.5e-1;", 0x3f800000},
    {"add.rn.f32x2 d, 0x3f80000040000000, 0x3f80000040000000;", 0x4000000040800000},
    {"min.f32 r, 0f7FC00000, 1.0;", 0x3f800000},
    {"min.f64 d, 0.0, -0.0;", 0x8000000000000000},
    {"max.NaN.f32 r, 1.0, 0f7FC00000; testp.notanumber.f32 p, r; mov.b32 r, 0;", 1},
    {"copysign.f32 r, -1.0, 2.0;", 0xc0000000},
    {"rcp.approx.ftz.f64 d, 3.0;", 0x3fd5555500000000},

    {"setp.ne.f32 p, 0f7FC00000, 1.0;", 0},
    {"setp.neu.f32 p, 0f7FC00000, 1.0;", 1},
    {"setp.lt.and.s32 p, -1, 0, !p;", 1},
    {"setp.lt.u32 _|p, -1, 0;", 1},
    {"set.gt.f32.s32 r, 1, 0;", 0x3f800000},
    {"mov.b32 r, 7; @p add.s32 r, r, 1; @!p add.s32 r, r, 2;", 9},
    {"t: .branchtargets a, b; brx.idx 1, t; a: add.s32 r, r, 1; b: add.s32 r, r, 2;", 2},

    {"cvt.s32.s8 r, 0x180;", 0xffffff80},
    {"cvt.u64.u32 d, -1;", 0xffffffff},
    {"cvt.sat.u8.s32 r, -5;", 0},
    {"cvt.sat.s16.u64 r, -1;", 0x7fff},
    {"cvt.rni.s32.f32 r, 2.5;", 2},
    {"cvt.rmi.s32.f64 r, -2.5;", 0xfffffffd},
    {"cvt.rzi.s32.f32 r, 1e20;", 0x7fffffff},
    {"cvt.rzi.u32.f32 r, -1.0;", 0},
    {"cvt.rzi.s32.f32 r, 0f7FC00000;", 0},
    {"cvt.rzi.u64.f64 d, 1e19;", 10000000000000000000u},
    {"cvt.rz.f32.s32 r, 0x7fffffff;", 0x4effffff},
    {"cvt.rn.f32.u64 r, -1;", 0x5f800000},
    {"cvt.rz.f32.f64 r, 1e300;", 0x7f7fffff},
    {"cvt.rpi.f32.f32 r, -0.5;", 0x80000000},
};

static uint64_t evaluate(const char *code, CUdeviceptr out) {
  char text[1024];
  snprintf(text, sizeof text,
           ".version 8.6 .target sm_90 .address_size 64 .entry k(.param .b64 out) {"
           "  .reg .b32 r; .reg .b64 d, x; .reg .pred p; mov.b32 r, 0; mov.b64 d, 0; mov.pred p, 0;"
           "  %s"
           "  cvt.u64.u32 x, r; or.b64 d, d, x; @p or.b64 d, d, 1; ld.param.b64 x, [out]; st.global.b64 [x], d; }",
           code);
  CUmodule module;
  EXPECT_OK(cuModuleLoadData(&module, text));
  LAUNCH(module, "k", 1, 1, 0, &out);
  uint64_t answer[1];
  DOWNLOAD(answer, out);
  EXPECT_OK(cuModuleUnload(module));
  return answer[0];
}

int main(void) {
  open_device();
  const CUdeviceptr out = upload(NULL, 8);
  for (const example *e = examples; e < examples + COUNT(examples); e++) {
    const uint64_t got = evaluate(e->code, out);
    if (got != e->answer) FAIL("%s gave %#llx, not %#llx", e->code, (long long)got, (long long)e->answer);
  }
}
