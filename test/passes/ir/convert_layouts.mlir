// RUN: dg-opt %s --dg-convert-layouts | FileCheck %s --implicit-check-not=_plain
dg.set @S
dg.points @N on @S count 3
!n = !dg.field<@N>

// Each chain converts for itself, so that no whole copy is made.
// CHECK-LABEL: @both_ways
// CHECK: %[[OWN:.*]] = dg.from_plain %x
// CHECK: dg.map(%[[OWN]])
// CHECK: dg.chain
// CHECK: %[[AGAIN:.*]] = dg.from_plain %x
// CHECK: %[[MADE:.*]] = dg.map(%[[AGAIN]],
// CHECK: %[[GIVEN:.*]] = dg.to_plain %[[MADE]]
// CHECK: dg.yield %[[GIVEN]]
dg.kernel @both_ways(in "x" %x: !n, out "y" %y: !n) {
  %first = dg.chain over @S -> !n {
    %0 = dg.map(%x) : (!n) -> !n { ^bb0(%a: f64): %r = math.exp %a : f64  dg.yield %r : f64 }
    dg.yield %0 : !n
  }
  %second = dg.chain over @S -> !n {
    %0 = dg.map(%x, %first) : (!n, !n) -> !n { ^bb0(%a: f64, %b: f64): %r = arith.addf %a, %b : f64  dg.yield %r : f64 }
    dg.yield %0 : !n
  }
  dg.yield %second : !n
} {plain = ["x", "y"]}

// CHECK-LABEL: @own_layout
dg.kernel @own_layout(in "x" %x: !n, out "y" %y: !n) {
  %out = dg.chain over @S -> !n {
    %0 = dg.map(%x) : (!n) -> !n { ^bb0(%a: f64): %r = math.exp %a : f64  dg.yield %r : f64 }
    dg.yield %0 : !n
  }
  dg.yield %out : !n
}
