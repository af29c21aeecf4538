// RUN: dg-opt %s --dg-cache-block | FileCheck %s --implicit-check-not=lagged
dg.set @S
dg.mesh @M ["quad"]
dg.nodal @V on @M order 1 gauss
!s = !dg.field<@S>
!f = !dg.field<faces @V>
!u = !dg.field<uniform>

// 32 KiB hold 2,048 items of 2 reals.
// CHECK-LABEL: @fits
// CHECK: dg.chain over @S block 2048 ->
dg.kernel @fits(in "x" %x: !s, out "y" %y: !s) {
  %out = dg.chain over @S -> !s {
    %0 = dg.map(%x) : (!s) -> !s { ^bb0(%a: f64): %r = math.exp %a : f64  dg.yield %r : f64 }
    dg.yield %0 : !s
  }
  dg.yield %out : !s
}

// CHECK-LABEL: @across_faces
// CHECK: dg.chain over @M block [[#BLOCK:]] prefetch ->
// CHECK: dg.chain over @M block [[#BLOCK]] lagged prefetch ->
dg.kernel @across_faces(in "x" %x: !f, out "y" %y: !f) {
  %own = dg.chain over @M -> !f {
    %0 = dg.map(%x) : (!f) -> !f { ^bb0(%a: f64): %r = math.exp %a : f64  dg.yield %r : f64 }
    dg.yield %0 : !f
  }
  %out = dg.chain over @M -> !f {
    %0 = dg.neighbor %own : !f
    %1 = dg.map(%0) : (!f) -> !f { ^bb0(%a: f64): %r = math.exp %a : f64  dg.yield %r : f64 }
    dg.yield %1 : !f
  }
  dg.yield %out : !f
}

// CHECK-LABEL: @across_a_reduction
// CHECK-COUNT-2: dg.chain over @S block {{[0-9]+}} ->
dg.kernel @across_a_reduction(in "x" %x: !s, out "y" %y: !s) {
  %most = dg.chain over @S -> !u {
    %0 = dg.reduce max %x : !s -> !u
    dg.yield %0 : !u
  }
  %out = dg.chain over @S -> !s {
    %0 = dg.map(%most) : (!u) -> !s { ^bb0(%a: f64): dg.yield %a : f64 }
    dg.yield %0 : !s
  }
  dg.yield %out : !s
}
