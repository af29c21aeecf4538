// RUN: dg-opt %s --dg-share-reciprocals | FileCheck %s --implicit-check-not=arith.divf --implicit-check-not=arith.mulf
dg.set @S
!s = !dg.field<@S>
!s2 = !dg.field<@S, 2>

// CHECK-LABEL: @shared_divisor
// CHECK:         %[[ONE:.*]] = arith.constant 1.0
// CHECK:         %[[R:.*]] = arith.divf %[[ONE]],
// CHECK-COUNT-2: arith.mulf {{.*}}%[[R]]
dg.kernel @shared_divisor(in "m" %m: !s2, in "rho" %rho: !s, out "v" %v: !s2) {
  %0 = dg.map(%m, %rho) : (!s2, !s) -> !s2 {
  ^bb0(%a: f64, %b: f64, %c: f64):
    %p = arith.divf %a, %c : f64
    %q = arith.divf %b, %c : f64
    dg.yield %p, %q : f64, f64
  }
  dg.yield %0 : !s2
}

// CHECK-LABEL: @lone_divisor
// CHECK: arith.divf
dg.kernel @lone_divisor(in "m" %m: !s, in "rho" %rho: !s, out "v" %v: !s) {
  %0 = dg.map(%m, %rho) : (!s, !s) -> !s { ^bb0(%a: f64, %b: f64): %r = arith.divf %a, %b : f64  dg.yield %r : f64 }
  dg.yield %0 : !s
}
