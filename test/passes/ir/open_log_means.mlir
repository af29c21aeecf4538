// RUN: dg-opt %s --dg-open-log-means | FileCheck %s --implicit-check-not=dg.log_mean
// RUN: not dg-opt %s --dg-form-chains --dg-assign-storage --dg-to-loops 2>&1 | FileCheck %s --check-prefix=EARLY
// EARLY: --dg-to-loops must run after --dg-open-log-means
dg.set @S
!s = !dg.field<@S>

// CHECK-LABEL: @mean
// CHECK:     math.log
// CHECK-NOT: math.log
dg.kernel @mean(in "x" %x: !s, in "y" %y: !s, out "z" %z: !s) {
  %0 = dg.map(%x, %y) : (!s, !s) -> !s { ^bb0(%a: f64, %b: f64): %r = dg.log_mean %a, %b  dg.yield %r : f64 }
  dg.yield %0 : !s
}
