// RUN: dg-opt %s --dg-apply-hints --verify-diagnostics | FileCheck %s --implicit-check-not=placement
dg.set @S
!s = !dg.field<@S>

// CHECK-LABEL: dg.kernel @stored
// CHECK: dg.map(%x) {names = ["e"], placement = "stored"}
dg.kernel @stored(in "x" %x: !s, out "y" %y: !s) {
  %0 = dg.map(%x) {names = ["e"]} : (!s) -> !s { ^bb0(%a: f64): %r = math.exp %a : f64  dg.yield %r : f64 }
  %1 = dg.map(%0) : (!s) -> !s { ^bb0(%a: f64): %r = math.sin %a : f64  dg.yield %r : f64 }
  dg.yield %1 : !s
}

// CHECK-LABEL: dg.kernel @recomputed
// CHECK: %[[FIRST:.*]] = dg.map(%x) {names = ["e"], placement = "recomputed"}
// CHECK: dg.map(%[[FIRST]])
// CHECK: %[[SECOND:.*]] = dg.map(%x) {names = ["e"], placement = "recomputed"}
// CHECK: dg.map(%[[SECOND]])
dg.kernel @recomputed(in "x" %x: !s, out "y" %y: !s, out "z" %z: !s) {
  %0 = dg.map(%x) {names = ["e"]} : (!s) -> !s { ^bb0(%a: f64): %r = math.exp %a : f64  dg.yield %r : f64 }
  %1 = dg.map(%0) : (!s) -> !s { ^bb0(%a: f64): %r = math.sin %a : f64  dg.yield %r : f64 }
  %2 = dg.map(%0) : (!s) -> !s { ^bb0(%a: f64): %r = math.cos %a : f64  dg.yield %r : f64 }
  dg.yield %1, %2 : !s, !s
}

dg.kernel @refused(in "x" %x: !s, out "y" %y: !dg.field<uniform>) {
  %0 = dg.reduce max %x {names = ["most"]} : !s -> !dg.field<uniform>
  dg.yield %0 : !dg.field<uniform>
}

// CHECK: dg.hint @stored store "e" {met = true}
// CHECK: dg.hint @recomputed recompute "e" {met = true}
// CHECK: dg.hint @refused recompute "most" {met = false}
dg.hint @stored store "e"
dg.hint @recomputed recompute "e"
// expected-warning @below {{it is a global reduction}}
dg.hint @refused recompute "most"
