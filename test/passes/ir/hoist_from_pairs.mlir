// RUN: dg-opt %s --dg-hoist-from-pairs | FileCheck %s
dg.mesh @M ["line"]
dg.nodal @V on @M order 2 lobatto
!v = !dg.field<@V>
!v2 = !dg.field<@V, 2>
!m = !dg.field<@M>

// The logarithm leaves the pairs, and the two orders, which round differently, become one.
// CHECK-LABEL: @symmetric
// CHECK:      %[[STATES:.*]] = dg.map(%u) {{.*}}-> !dg.field<@V, 2>
// CHECK:      math.log
// CHECK:      dg.pairs all(%[[STATES]],
// CHECK-NOT:  math.log
// CHECK:      dg.yield %[[FLUX:.*]], %[[FLUX]] :
dg.kernel @symmetric(in "u" %u: !v, out "d" %d: !v) {
  %metric = dg.geometry metric : !v2
  %0 = dg.pairs all(%u, %metric) : (!v, !v2) -> !v {
  ^bb0(%n: f64, %a: f64, %b: f64):
    %mean = dg.log_mean %a, %b
    %ma = arith.mulf %mean, %a : f64
    %mab = arith.mulf %ma, %b : f64
    %mb = arith.mulf %mean, %b : f64
    %mba = arith.mulf %mb, %a : f64
    dg.yield %mab, %mba : f64, f64
  }
  dg.yield %0 : !v
}

// CHECK-LABEL: @opposite
// CHECK:      dg.pairs adjacent(%u,
// CHECK:      %[[FLUX:.*]] = arith.subf
// CHECK-NEXT: %[[OTHER:.*]] = arith.negf %[[FLUX]]
// CHECK-NEXT: dg.yield %[[FLUX]], %[[OTHER]] :
dg.kernel @opposite(in "u" %u: !v, out "d" %d: !v) {
  %metric = dg.geometry metric : !v2
  %0 = dg.pairs adjacent(%u, %metric) : (!v, !v2) -> !v {
  ^bb0(%n: f64, %a: f64, %b: f64):
    %ab = arith.subf %a, %b : f64
    %ba = arith.subf %b, %a : f64
    dg.yield %ab, %ba : f64, f64
  }
  dg.yield %0 : !v
}

// The orders differ, and a square is not worth storing beside its root.
// CHECK-LABEL: @neither
// CHECK-NOT:     dg.map
// CHECK:         dg.pairs all(%u,
// CHECK-COUNT-4: arith.mulf
dg.kernel @neither(in "u" %u: !v, out "d" %d: !v) {
  %metric = dg.geometry metric : !v2
  %0 = dg.pairs all(%u, %metric) : (!v, !v2) -> !v {
  ^bb0(%n: f64, %a: f64, %b: f64):
    %aa = arith.mulf %a, %a : f64
    %aab = arith.mulf %aa, %b : f64
    %bb = arith.mulf %b, %b : f64
    %bba = arith.mulf %bb, %a : f64
    dg.yield %aab, %bba : f64, f64
  }
  dg.yield %0 : !v
}
