// RUN: dg-opt %s --dg-fold-moments | FileCheck %s
dg.set @S
dg.modal @Z on @S tensor dim 2 order 1
dg.quadrature @Q of @Z degree 4
!z = !dg.field<@Z>
!q = !dg.field<@Q>
!q2 = !dg.field<@Q, 2>

// CHECK-LABEL: @polynomial
// CHECK-NOT: !dg.field<@Q
// CHECK: dg.sparse %f
// CHECK-NOT: !dg.field<@Q
dg.kernel @polynomial(in "f" %f: !z, out "g" %g: !z) {
  %0 = dg.interp %f : !z -> !q
  %1 = dg.coords : !q2
  %2 = dg.map(%0, %1) : (!q, !q2) -> !q {
    ^bb0(%a: f64, %x: f64, %y: f64): %r = arith.mulf %a, %x : f64  dg.yield %r : f64
  }
  %3 = dg.project %2 : !q -> !z
  dg.yield %3 : !z
}

// CHECK-LABEL: @not_linear
// CHECK: dg.interp %f
// CHECK: dg.project
dg.kernel @not_linear(in "f" %f: !z, out "g" %g: !z) {
  %0 = dg.interp %f : !z -> !q
  %1 = dg.map(%0) : (!q) -> !q { ^bb0(%a: f64): %r = math.exp %a : f64  dg.yield %r : f64 }
  %2 = dg.project %1 : !q -> !z
  dg.yield %2 : !z
}
