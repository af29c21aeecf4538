// RUN: dg-opt %s --dg-tile-planes | FileCheck %s --implicit-check-not=dg.planes
!v = !dg.field<@V>
module attributes {dg.target = {l1_bytes = 256}} {
dg.mesh @M ["hex"]
dg.nodal @V on @M order 1 gauss
dg.matrix @Along [#dg.kron<hex at(0, 0), [2, 2, dense<[[1.0, 2.0], [3.0, 4.0]]> : tensor<2x2xf64>]>]
dg.matrix @Across [#dg.kron<hex at(0, 0), [dense<[[1.0, 2.0], [3.0, 4.0]]> : tensor<2x2xf64>, 2, 2]>]

// The matrices along a plane join the map that they feed or read. The one across planes does not.
// CHECK-LABEL: @tiled
// CHECK:      dg.apply [@Across]
// CHECK-NEXT: dg.planes -> !dg.field<@V> {
// CHECK-NEXT:   dg.apply [@Along](%u)
// CHECK-NEXT:   %[[MAP:.*]] = dg.map
// CHECK:        %[[LAST:.*]] = dg.apply [@Along](%[[MAP]])
// CHECK-NEXT:   dg.yield %[[LAST]]
dg.kernel @tiled(in "u" %u: !v, out "w" %w: !v) {
  %out = dg.chain over @M -> !v {
    %0 = dg.apply [@Along](%u) : (!v) -> !v
    %1 = dg.apply [@Across](%u) : (!v) -> !v
    %2 = dg.map(%0, %1) : (!v, !v) -> !v { ^bb0(%a: f64, %b: f64): %r = arith.mulf %a, %b : f64  dg.yield %r : f64 }
    %3 = dg.apply [@Along](%2) : (!v) -> !v
    dg.yield %3 : !v
  }
  dg.yield %out : !v
}

// The first matrix must read u before it is updated, although it is the map's second input.
// CHECK-LABEL: @update_between
dg.kernel @update_between(inout "u" %u: !v, in "v" %v: !v, out "w" %w: !v) {
  %out:2 = dg.chain over @M -> !v, !v {
    %0 = dg.apply [@Along](%u) : (!v) -> !v
    %1 = dg.map(%u) : (!v) -> !v { ^bb0(%a: f64): %r = math.exp %a : f64  dg.yield %r : f64 }
    %2 = dg.apply [@Along](%v) : (!v) -> !v
    %3 = dg.map(%2, %0) : (!v, !v) -> !v { ^bb0(%a: f64, %b: f64): %r = arith.subf %a, %b : f64  dg.yield %r : f64 }
    dg.yield %1, %3 : !v, !v
  }
  dg.yield %out#0, %out#1 : !v, !v
}
}
