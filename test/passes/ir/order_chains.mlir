// RUN: dg-opt %s --dg-form-chains --dg-order-chains | FileCheck %s
dg.set @A.0 axis
dg.set @A = [@A.0]
dg.set @B.0 axis
dg.set @B = [@B.0]
!a = !dg.field<@A>
!b = !dg.field<@B>

// CHECK-LABEL: @two_grids
// CHECK-COUNT-2: dg.chain over @A
// CHECK-COUNT-2: dg.chain over @B
dg.kernel @two_grids(in "x" %x: !a, in "y" %y: !b, out "u" %u: !a, out "v" %v: !b) {
  %0 = dg.shift %x up 0 : !a
  %1 = dg.itemwise(%0) : (!a) -> !a { ^bb0(%p: f64): dg.yield %p : f64 }
  %2 = dg.shift %y up 0 : !b
  %3 = dg.itemwise(%2) : (!b) -> !b { ^bb0(%p: f64): dg.yield %p : f64 }
  dg.yield %1, %3 : !a, !b
}
