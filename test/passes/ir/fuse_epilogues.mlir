// RUN: dg-opt %s --dg-fuse-epilogues | FileCheck %s --implicit-check-not=epilogue
dg.set @S
dg.points @N on @S count 2
dg.matrix @A [#dg.kron<point at(0, 0), [dense<[[1.0, 2.0], [3.0, 4.0]]> : tensor<2x2xf64>]>]
!n = !dg.field<@N>

// CHECK-LABEL: @short
// CHECK: dg.map epilogue(
dg.kernel @short(in "x" %x: !n, out "y" %y: !n) {
  %out = dg.chain over @S -> !n {
    %0 = dg.apply [@A](%x) : (!n) -> !n
    %1 = dg.map(%0, %x) : (!n, !n) -> !n { ^bb0(%a: f64, %b: f64): %r = arith.mulf %a, %b : f64  dg.yield %r : f64 }
    dg.yield %1 : !n
  }
  dg.yield %out : !n
}

// CHECK-LABEL: @too_long
dg.kernel @too_long(in "x" %x: !n, out "y" %y: !n) {
  %out = dg.chain over @S -> !n {
    %0 = dg.apply [@A](%x) : (!n) -> !n
    %1 = dg.map(%0) : (!n) -> !n { ^bb0(%a: f64): %r = math.exp %a : f64  dg.yield %r : f64 }
    dg.yield %1 : !n
  }
  dg.yield %out : !n
}

// Some of x would be overwritten while the matrix had yet to read it.
// CHECK-LABEL: @in_place
dg.kernel @in_place(inout "x" %x: !n) {
  %out = dg.chain over @S -> !n {
    %0 = dg.apply [@A](%x) : (!n) -> !n
    %1 = dg.map(%0, %x) : (!n, !n) -> !n { ^bb0(%a: f64, %b: f64): %r = arith.mulf %a, %b : f64  dg.yield %r : f64 }
    dg.yield %1 : !n
  }
  dg.yield %out : !n
}
