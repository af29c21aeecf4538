// RUN: dg-opt %s --dg-form-chains | FileCheck %s --implicit-check-not=dg.chain
// RUN: dg-opt %s --dg-form-chains=isolate | FileCheck %s --check-prefix=ISOLATE
dg.mesh @M ["quad"]
dg.nodal @V on @M order 1 gauss
!f = !dg.field<faces @V>

// Only the result leaves the chain.
// CHECK-LABEL: @local
// CHECK: dg.chain over @M -> !dg.field<faces @V> {
// ISOLATE-LABEL: @local
// ISOLATE-COUNT-2: dg.chain over @M
// ISOLATE-LABEL: @exchange
dg.kernel @local(in "f" %f: !f, out "g" %g: !f) {
  %0 = dg.map(%f) : (!f) -> !f { ^bb0(%a: f64): %r = math.exp %a : f64  dg.yield %r : f64 }
  %1 = dg.map(%0) : (!f) -> !f { ^bb0(%a: f64): %r = math.sin %a : f64  dg.yield %r : f64 }
  dg.yield %1 : !f
}

// CHECK-LABEL: @exchange
// CHECK: %[[OWN:.*]] = dg.chain over @M
// CHECK: math.exp
// CHECK: dg.chain over @M
// CHECK: dg.neighbor %[[OWN]]
dg.kernel @exchange(in "f" %f: !f, out "g" %g: !f) {
  %0 = dg.map(%f) : (!f) -> !f { ^bb0(%a: f64): %r = math.exp %a : f64  dg.yield %r : f64 }
  %1 = dg.neighbor %0 : !f
  %2 = dg.map(%1) : (!f) -> !f { ^bb0(%a: f64): %r = math.sin %a : f64  dg.yield %r : f64 }
  dg.yield %2 : !f
}

// Neighbours would read an argument while it is being updated, so they get a copy.
// CHECK-LABEL: @in_place
// CHECK: %[[COPY:.*]] = dg.chain over @M
// CHECK: dg.chain over @M
// CHECK: dg.neighbor %[[COPY]]
dg.kernel @in_place(inout "f" %f: !f) {
  %0 = dg.neighbor %f : !f
  %1 = dg.map(%0) : (!f) -> !f { ^bb0(%a: f64): %r = math.sin %a : f64  dg.yield %r : f64 }
  dg.yield %1 : !f
}
