// RUN: dg-opt %s --dg-factor-geometry | FileCheck %s --implicit-check-not=arith.mulf
dg.mesh @M ["tri"]
dg.nodal @V on @M order 1 gauss
!f = !dg.field<faces @V>
!f3 = !dg.field<faces @V, 3>

// (m v) . n becomes m (v . n).
// CHECK-LABEL: @common_factor
// CHECK-COUNT-2: arith.mulf
// CHECK-NEXT: %[[DOT:.*]] = arith.addf
// CHECK-NEXT: arith.mulf {{.*}}%[[DOT]]
dg.kernel @common_factor(in "u" %u: !f3, out "f" %f: !f) {
  %metric = dg.geometry metric : !f3
  %0 = dg.map(%u, %metric) : (!f3, !f3) -> !f {
  ^bb0(%m: f64, %v0: f64, %v1: f64, %n0: f64, %n1: f64, %area: f64):
    %mv0 = arith.mulf %m, %v0 : f64
    %mv1 = arith.mulf %m, %v1 : f64
    %a = arith.mulf %mv0, %n0 : f64
    %b = arith.mulf %mv1, %n1 : f64
    %r = arith.addf %a, %b fastmath<reassoc> : f64
    dg.yield %r : f64
  }
  dg.yield %0 : !f
}

// The user's own sum is not marked, and stays as it was written.
// CHECK-LABEL: @own_sum
// CHECK-COUNT-4: arith.mulf
dg.kernel @own_sum(in "u" %u: !f3, out "f" %f: !f) {
  %metric = dg.geometry metric : !f3
  %0 = dg.map(%u, %metric) : (!f3, !f3) -> !f {
  ^bb0(%m: f64, %v0: f64, %v1: f64, %n0: f64, %n1: f64, %area: f64):
    %mv0 = arith.mulf %m, %v0 : f64
    %mv1 = arith.mulf %m, %v1 : f64
    %a = arith.mulf %mv0, %n0 : f64
    %b = arith.mulf %mv1, %n1 : f64
    %r = arith.addf %a, %b : f64
    dg.yield %r : f64
  }
  dg.yield %0 : !f
}
