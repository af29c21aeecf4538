// RUN: dg-opt %s --dg-guard-arms | FileCheck %s
dg.mesh @M ["line"]
dg.nodal @V on @M order 2 lobatto
!v = !dg.field<@V>
!v2 = !dg.field<@V, 2>
!m = !dg.field<@M>
dg.matrix @I [#dg.kron<line at(0, 0), [3]>]

// CHECK-LABEL: @per_item
// CHECK: %[[FLAG:.*]] = dg.map(%c)
// CHECK: dg.pairs all guarded(%u, %{{.*}}, %[[FLAG]])
dg.kernel @per_item(in "c" %c: !m, in "u" %u: !v, out "d" %d: !v) {
  %metric = dg.geometry metric : !v2
  %0 = dg.pairs all(%u, %metric) : (!v, !v2) -> !v { ^bb0(%n: f64, %a: f64, %b: f64): dg.yield %b, %a : f64, f64 }
  %1 = dg.map(%c, %u, %0) : (!m, !v, !v) -> !v {
  ^bb0(%item: f64, %own: f64, %sum: f64):
    %zero = arith.constant 0.0 : f64
    %holds = arith.cmpf olt, %zero, %item : f64
    %arm = arith.mulf %own, %sum : f64
    %r = arith.select %holds, %arm, %own : f64
    dg.yield %r : f64
  }
  dg.yield %1 : !v
}

// CHECK-LABEL: @per_point
// CHECK: dg.pairs all(
dg.kernel @per_point(in "c" %c: !m, in "u" %u: !v, out "d" %d: !v) {
  %metric = dg.geometry metric : !v2
  %0 = dg.pairs all(%u, %metric) : (!v, !v2) -> !v { ^bb0(%n: f64, %a: f64, %b: f64): dg.yield %b, %a : f64, f64 }
  %1 = dg.map(%c, %u, %0) : (!m, !v, !v) -> !v {
  ^bb0(%item: f64, %own: f64, %sum: f64):
    %zero = arith.constant 0.0 : f64
    %holds = arith.cmpf olt, %item, %own : f64
    %arm = arith.mulf %own, %sum : f64
    %r = arith.select %holds, %arm, %own : f64
    dg.yield %r : f64
  }
  dg.yield %1 : !v
}

// A zero in its place would trap.
// CHECK-LABEL: @divisor
// CHECK: dg.pairs all(
dg.kernel @divisor(in "c" %c: !m, in "u" %u: !v, out "d" %d: !v) {
  %metric = dg.geometry metric : !v2
  %0 = dg.pairs all(%u, %metric) : (!v, !v2) -> !v { ^bb0(%n: f64, %a: f64, %b: f64): dg.yield %b, %a : f64, f64 }
  %1 = dg.map(%c, %u, %0) : (!m, !v, !v) -> !v {
  ^bb0(%item: f64, %own: f64, %sum: f64):
    %zero = arith.constant 0.0 : f64
    %holds = arith.cmpf olt, %zero, %item : f64
    %arm = arith.divf %own, %sum : f64
    %r = arith.select %holds, %arm, %own : f64
    dg.yield %r : f64
  }
  dg.yield %1 : !v
}

// CHECK-LABEL: @before_matrices
// CHECK: %[[FLAG:.*]] = dg.map(%c)
// CHECK: dg.map(%[[FLAG]], %u)
// CHECK: %[[E:.*]] = math.exp
// CHECK: arith.select %{{.*}}, %[[E]],
// CHECK: dg.apply
dg.kernel @before_matrices(in "c" %c: !m, in "u" %u: !v, out "d" %d: !v) {
  %0 = dg.map(%u) : (!v) -> !v { ^bb0(%a: f64): %e = math.exp %a : f64  dg.yield %e : f64 }
  %1 = dg.apply [@I](%0) : (!v) -> !v
  %2 = dg.map(%c, %1) : (!m, !v) -> !v {
  ^bb0(%item: f64, %sum: f64):
    %zero = arith.constant 0.0 : f64
    %holds = arith.cmpf olt, %zero, %item : f64
    %r = arith.select %holds, %sum, %zero : f64
    dg.yield %r : f64
  }
  dg.yield %2 : !v
}
