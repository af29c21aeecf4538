// RUN: dg-opt %s --dg-fuse-broadcasts | FileCheck %s --implicit-check-not=dg.map
dg.mesh @M ["quad"]
dg.nodal @V on @M order 1 gauss
!f = !dg.field<faces @V>

// CHECK-LABEL: @producer_into_consumer
// CHECK:       dg.map(%x)
// CHECK:       %[[E:.*]] = math.exp
// CHECK-NEXT:  %[[S:.*]] = math.sin %[[E]]
// CHECK-NEXT:  dg.yield %[[S]] : f64
dg.kernel @producer_into_consumer(in "x" %x: !f, out "y" %y: !f) {
  %0 = dg.map(%x) : (!f) -> !f { ^bb0(%a: f64): %r = math.exp %a : f64  dg.yield %r : f64 }
  %1 = dg.map(%0) : (!f) -> !f { ^bb0(%a: f64): %r = math.sin %a : f64  dg.yield %r : f64 }
  dg.yield %1 : !f
}

// CHECK-LABEL: @side_by_side
// CHECK:       :2 = dg.map(%x)
dg.kernel @side_by_side(in "x" %x: !f, out "y" %y: !f, out "z" %z: !f) {
  %0 = dg.map(%x) : (!f) -> !f { ^bb0(%a: f64): %r = math.sin %a : f64  dg.yield %r : f64 }
  %1 = dg.map(%x) : (!f) -> !f { ^bb0(%a: f64): %r = math.cos %a : f64  dg.yield %r : f64 }
  dg.yield %0, %1 : !f, !f
}

// CHECK-LABEL: @face_between
// CHECK: %[[OWN:.*]] = dg.map(%x)
// CHECK: %[[OTHER:.*]] = dg.neighbor %[[OWN]]
// CHECK: dg.map(%[[OWN]], %[[OTHER]])
dg.kernel @face_between(in "x" %x: !f, out "y" %y: !f) {
  %0 = dg.map(%x) : (!f) -> !f { ^bb0(%a: f64): %r = math.exp %a : f64  dg.yield %r : f64 }
  %1 = dg.neighbor %0 : !f
  %2 = dg.map(%0, %1) : (!f, !f) -> !f { ^bb0(%a: f64, %b: f64): %r = arith.subf %a, %b : f64  dg.yield %r : f64 }
  dg.yield %2 : !f
}
