// RUN: dg-opt %s --dg-assign-storage | FileCheck %s
dg.set @S
dg.points @N on @S count 2
dg.matrix @A [#dg.kron<point at(0, 0), [dense<[[1.0, 2.0], [3.0, 4.0]]> : tensor<2x2xf64>]>]
!n = !dg.field<@N>

// A map may write over what it is the last to read. A matrix may not, but may take the place of an earlier value.
// CHECK-LABEL: @scratch
// CHECK: dg.map{{.*}}<scratch [[#FIRST:]]>
// CHECK: dg.map{{.*}}<scratch [[#FIRST]]>
// CHECK: dg.apply{{.*}}<scratch [[#FIRST + 2]]>
// CHECK: dg.apply{{.*}}<scratch [[#FIRST]]>
// CHECK: dg.map{{.*}}<scratch [[#FIRST + 2]]>
// CHECK: dg.map{{.*}}<param 1>
dg.kernel @scratch(in "x" %x: !n, out "y" %y: !n) {
  %out = dg.chain over @S -> !n {
    %0 = dg.map(%x) : (!n) -> !n { ^bb0(%a: f64): %r = math.exp %a : f64  dg.yield %r : f64 }
    %1 = dg.map(%0) : (!n) -> !n { ^bb0(%a: f64): %r = math.sin %a : f64  dg.yield %r : f64 }
    %2 = dg.apply [@A](%1) : (!n) -> !n
    %3 = dg.apply [@A](%2) : (!n) -> !n
    %4 = dg.map(%3) : (!n) -> !n { ^bb0(%a: f64): %r = math.cos %a : f64  dg.yield %r : f64 }
    %5 = dg.map(%3, %4) : (!n, !n) -> !n { ^bb0(%a: f64, %b: f64): %r = arith.addf %a, %b : f64  dg.yield %r : f64 }
    dg.yield %5 : !n
  }
  dg.yield %out : !n
}

// CHECK-LABEL: @between_chains
// CHECK: dg.map{{.*}}<pool
// CHECK: dg.map{{.*}}<memory
// CHECK: dg.map{{.*}}<param 1>
dg.kernel @between_chains(in "x" %x: !n, out "y" %y: !n) {
  %first = dg.chain over @S block 4 -> !n {
    %0 = dg.map(%x) : (!n) -> !n { ^bb0(%a: f64): %r = math.exp %a : f64  dg.yield %r : f64 }
    dg.yield %0 : !n
  }
  %second = dg.chain over @S block 4 lagged -> !n {
    %0 = dg.map(%first) : (!n) -> !n { ^bb0(%a: f64): %r = math.exp %a : f64  dg.yield %r : f64 }
    dg.yield %0 : !n
  }
  %third = dg.chain over @S block 4 -> !n {
    %0 = dg.map(%second) : (!n) -> !n { ^bb0(%a: f64): %r = math.exp %a : f64  dg.yield %r : f64 }
    dg.yield %0 : !n
  }
  dg.yield %third : !n
}

// In a phase, other threads may still be reading what the matrix reads, so no result takes its place.
// CHECK-LABEL: @phases
// CHECK: dg.map{{.*}}<scratch [[#FIRST:]]>
// CHECK: dg.apply{{.*}}<register 0>
// CHECK: dg.map{{.*}}<scratch [[#FIRST + 2]]>
dg.kernel @phases(in "x" %x: !n, out "y" %y: !n) {
  %out = dg.chain over @S -> !n {
    %0 = dg.map(%x) : (!n) -> !n { ^bb0(%a: f64): %r = math.exp %a : f64  dg.yield %r : f64 }
    %kept = dg.phase -> !n {
      %1 = dg.apply [@A](%0) : (!n) -> !n
      %2 = dg.map(%0, %1) : (!n, !n) -> !n { ^bb0(%a: f64, %b: f64): %r = arith.addf %a, %b : f64  dg.yield %r : f64 }
      dg.yield %2 : !n
    }
    %3 = dg.apply [@A](%kept) : (!n) -> !n
    dg.yield %3 : !n
  }
  dg.yield %out : !n
}
