// RUN: dg-opt %s --dg-stream-results | FileCheck %s --implicit-check-not=streamed
dg.set @S
!s = !dg.field<@S>

// The lines of x are in cache already, and y is read again. Only z is merely written.
// CHECK: %[[Y:.*]] = dg.map(%x)
// CHECK: dg.map streamed(%[[Y]])
// CHECK: dg.map(%x)
dg.kernel @k(inout "x" %x: !s, out "y" %y: !s, out "z" %z: !s) {
  %out:3 = dg.chain over @S -> !s, !s, !s {
    %0 = dg.map(%x) : (!s) -> !s { ^bb0(%a: f64): %r = math.exp %a : f64  dg.yield %r : f64 }
    %1 = dg.map(%0) : (!s) -> !s { ^bb0(%a: f64): %r = math.sin %a : f64  dg.yield %r : f64 }
    %2 = dg.map(%x) : (!s) -> !s { ^bb0(%a: f64): %r = math.cos %a : f64  dg.yield %r : f64 }
    dg.yield %2, %0, %1 : !s, !s, !s
  }
  dg.yield %out#0, %out#1, %out#2 : !s, !s, !s
}
