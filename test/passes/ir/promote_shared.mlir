// RUN: dg-opt %s --dg-promote-shared | FileCheck %s --implicit-check-not=dg.phase --implicit-check-not=dg.map
dg.set @S
dg.points @N on @S count 2
dg.matrix @A [#dg.kron<point at(0, 0), [dense<[[1.0, 2.0], [3.0, 4.0]]> : tensor<2x2xf64>]>]
!n = !dg.field<@N>

// An argument that a matrix reads is copied in an earlier phase. What the matrix gives stays with its thread.
// CHECK-LABEL: @copies_input
// CHECK:      %[[COPY:.*]] = dg.phase
// CHECK-NEXT:   dg.map(%x)
// CHECK:      dg.phase -> !dg.field<@N> {
// CHECK-NEXT:   %[[SUM:.*]] = dg.apply [@A](%[[COPY]])
// CHECK-NEXT:   dg.map(%[[SUM]])
dg.kernel @copies_input(in "x" %x: !n, out "y" %y: !n) {
  %out = dg.chain over @S -> !n {
    %0 = dg.apply [@A](%x) : (!n) -> !n
    %1 = dg.map(%0) : (!n) -> !n { ^bb0(%a: f64): %r = math.exp %a : f64  dg.yield %r : f64 }
    dg.yield %1 : !n
  }
  dg.yield %out : !n
}

// A map jumps ahead into the first phase, unless it would overwrite an argument before the steps that it passes.
// CHECK-LABEL: @jumps_ahead
// CHECK: dg.phase
// CHECK:   dg.map(%x)
// CHECK:   dg.map(%x)
// CHECK:     math.sin
// CHECK: dg.phase
// CHECK:   dg.apply
// CHECK:   dg.map(%{{.*}}, %x)
// CHECK:   dg.map(%x)
// CHECK:     math.cos
dg.kernel @jumps_ahead(inout "x" %x: !n, out "y" %y: !n, out "z" %z: !n) {
  %out:3 = dg.chain over @S -> !n, !n, !n {
    %0 = dg.map(%x) : (!n) -> !n { ^bb0(%a: f64): %r = math.exp %a : f64  dg.yield %r : f64 }
    %1 = dg.apply [@A](%0) : (!n) -> !n
    %2 = dg.map(%1, %x) : (!n, !n) -> !n { ^bb0(%a: f64, %b: f64): %r = arith.addf %a, %b : f64  dg.yield %r : f64 }
    %3 = dg.map(%x) : (!n) -> !n { ^bb0(%a: f64): %r = math.sin %a : f64  dg.yield %r : f64 }
    %4 = dg.map(%x) : (!n) -> !n { ^bb0(%a: f64): %r = math.cos %a : f64  dg.yield %r : f64 }
    dg.yield %4, %2, %3 : !n, !n, !n
  }
  dg.yield %out#0, %out#1, %out#2 : !n, !n, !n
}
