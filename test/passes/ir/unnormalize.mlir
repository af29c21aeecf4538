// RUN: dg-opt %s --dg-unnormalize | FileCheck %s --implicit-check-not=unnormalized --implicit-check-not=math.sqrt
dg.mesh @M ["hex"]
dg.nodal @V on @M order 1 gauss
!f = !dg.field<faces @V>
!f4 = !dg.field<faces @V, 4>

// The normal's length cancels between it and the area.
// CHECK-LABEL: @linear
// CHECK: %[[METRIC:.*]] = dg.geometry metric unnormalized
// CHECK: dg.map(%[[METRIC]])
dg.kernel @linear(out "f" %f: !f) {
  %metric = dg.geometry metric : !f4
  %0 = dg.map(%metric) : (!f4) -> !f {
    ^bb0(%x: f64, %y: f64, %z: f64, %area: f64): %r = arith.mulf %x, %area : f64  dg.yield %r : f64
  }
  dg.yield %0 : !f
}

// CHECK-LABEL: @gives_normal
dg.kernel @gives_normal(out "f" %f: !f) {
  %metric = dg.geometry metric : !f4
  %0 = dg.map(%metric) : (!f4) -> !f { ^bb0(%x: f64, %y: f64, %z: f64, %area: f64): dg.yield %x : f64 }
  dg.yield %0 : !f
}
