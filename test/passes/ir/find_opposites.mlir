// RUN: dg-opt %s --dg-find-opposites --verify-diagnostics \
// RUN:   | FileCheck %s --implicit-check-not=dg.conservative
// RUN: dg-opt %s --dg-find-opposites=unmarked --verify-diagnostics \
// RUN:   | FileCheck %s --check-prefixes=CHECK,UNMARKED --implicit-check-not=dg.conservative
dg.mesh @M ["quad"]
dg.nodal @V on @M order 1 gauss
!v = !dg.field<@V>
!f = !dg.field<faces @V>

// CHECK-LABEL: @jump
// CHECK: dg.conservative
dg.kernel @jump(in "f" %f: !f, out "u" %u: !v) {
  %0 = dg.neighbor %f : !f
  %1 = dg.map(%f, %0) : (!f, !f) -> !f { ^bb0(%a: f64, %b: f64): %r = arith.subf %a, %b : f64  dg.yield %r : f64 }
  %2 = dg.conservative %1 : !f
  %3 = dg.lift %2 : !f -> !v
  dg.yield %3 : !v
}

// CHECK-LABEL: @sum
dg.kernel @sum(in "f" %f: !f, out "u" %u: !v) {
  %0 = dg.neighbor %f : !f
  %1 = dg.map(%f, %0) : (!f, !f) -> !f { ^bb0(%a: f64, %b: f64): %r = arith.addf %a, %b : f64  dg.yield %r : f64 }
  // expected-warning @below {{this flux is not conservative}}
  %2 = dg.conservative %1 : !f
  %3 = dg.lift %2 : !f -> !v
  dg.yield %3 : !v
}

// CHECK-LABEL: @unmarked
// UNMARKED: %[[MARKED:.*]] = dg.conservative
// UNMARKED: dg.lift %[[MARKED]]
dg.kernel @unmarked(in "f" %f: !f, out "u" %u: !v) {
  %0 = dg.neighbor %f : !f
  %1 = dg.map(%f, %0) : (!f, !f) -> !f { ^bb0(%a: f64, %b: f64): %r = arith.subf %a, %b : f64  dg.yield %r : f64 }
  %2 = dg.lift %1 : !f -> !v
  dg.yield %2 : !v
}
