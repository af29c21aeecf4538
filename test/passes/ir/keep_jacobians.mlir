// RUN: dg-opt %s --dg-keep-jacobians | FileCheck %s --implicit-check-not=1/J
dg.mesh @Quads ["quad"]
dg.mesh @Tris ["tri"]
dg.nodal @V on @Quads order 1 gauss
dg.nodal @T on @Tris order 1 gauss
dg.matrix @I [#dg.kron<quad at(0, 0), [2, 2]>]
dg.matrix @J [#dg.kron<tri at(0, 0), [3]>]
!v = !dg.field<@V>
!v5 = !dg.field<@V, 5>
!t = !dg.field<@T>
!t5 = !dg.field<@T, 5>

// CHECK-LABEL: @kept
// CHECK:      %[[BOTH:.*]]:2 = dg.map({{.*}}"1/J"
// CHECK-NEXT: ^bb0({{.*}}, %[[LAST:[^:]*]]: f64):
// CHECK-NEXT: dg.yield %{{.*}}, %[[LAST]] :
// CHECK:      %[[SUM:.*]] = dg.apply [@I](%[[BOTH]]#0)
// CHECK-NEXT: dg.map(%[[SUM]], %[[BOTH]]#1)
dg.kernel @kept(out "d" %d: !v) {
  %metric = dg.geometry metric : !v5
  %0 = dg.map(%metric) {reads = array<i32: 0>} : (!v5) -> !v { ^bb0(%s: f64): dg.yield %s : f64 }
  %1 = dg.apply [@I](%0) : (!v) -> !v
  %2 = dg.map(%1, %metric) {reads = array<i32: 0, 5>} : (!v, !v5) -> !v {
    ^bb0(%a: f64, %b: f64): %r = arith.mulf %a, %b : f64  dg.yield %r : f64
  }
  dg.yield %2 : !v
}

// The second map needs the metric in any case.
// CHECK-LABEL: @reads_a_cofactor
dg.kernel @reads_a_cofactor(out "d" %d: !v) {
  %metric = dg.geometry metric : !v5
  %0 = dg.map(%metric) {reads = array<i32: 0>} : (!v5) -> !v { ^bb0(%s: f64): dg.yield %s : f64 }
  %1 = dg.apply [@I](%0) : (!v) -> !v
  %2 = dg.map(%1, %metric) {reads = array<i32: 0, 4>} : (!v, !v5) -> !v {
    ^bb0(%a: f64, %b: f64): %r = arith.mulf %a, %b : f64  dg.yield %r : f64
  }
  dg.yield %2 : !v
}

// CHECK-LABEL: @never_recomputed
dg.kernel @never_recomputed(out "d" %d: !t) {
  %metric = dg.geometry metric : !t5
  %0 = dg.map(%metric) {reads = array<i32: 0>} : (!t5) -> !t { ^bb0(%s: f64): dg.yield %s : f64 }
  %1 = dg.apply [@J](%0) : (!t) -> !t
  %2 = dg.map(%1, %metric) {reads = array<i32: 0, 5>} : (!t, !t5) -> !t {
    ^bb0(%a: f64, %b: f64): %r = arith.mulf %a, %b : f64  dg.yield %r : f64
  }
  dg.yield %2 : !t
}
