// RUN: dg-opt %s --dg-share-faces \
// RUN:   | FileCheck %s --implicit-check-not=dg.conservative --implicit-check-not=owned --implicit-check-not=dg.mirror
dg.mesh @M ["quad"]
dg.nodal @V on @M order 1 gauss
!v = !dg.field<@V>
!f = !dg.field<faces @V>

// CHECK-LABEL: @once
// CHECK: %[[JUMP:.*]] = dg.map owned(%f,
// CHECK: %[[FLUX:.*]] = dg.map owned(%[[JUMP]])
// CHECK: %[[MIRROR:.*]] = dg.mirror %[[FLUX]]
// CHECK: %[[WHOLE:.*]] = dg.map(%[[MIRROR]])
// CHECK: dg.lift %[[WHOLE]]
dg.kernel @once(in "f" %f: !f, out "u" %u: !v) {
  %0 = dg.neighbor %f : !f
  %1 = dg.map(%f, %0) : (!f, !f) -> !f { ^bb0(%a: f64, %b: f64): %r = arith.subf %a, %b : f64  dg.yield %r : f64 }
  %2 = dg.map(%1) : (!f) -> !f { ^bb0(%a: f64): %r = math.sinh %a : f64  dg.yield %r : f64 }
  %3 = dg.conservative %2 : !f
  %4 = dg.lift %3 : !f -> !v
  dg.yield %4 : !v
}

// CHECK-LABEL: @cheap
// CHECK: is evaluated on both sides of a face
dg.kernel @cheap(in "f" %f: !f, out "u" %u: !v) {
  %0 = dg.neighbor %f : !f
  %1 = dg.map(%f, %0) : (!f, !f) -> !f { ^bb0(%a: f64, %b: f64): %r = arith.subf %a, %b : f64  dg.yield %r : f64 }
  %2 = dg.conservative %1 : !f
  %3 = dg.lift %2 : !f -> !v
  dg.yield %3 : !v
}
