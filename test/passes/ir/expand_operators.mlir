// RUN: dg-opt %s --dg-expand-operators | FileCheck %s
dg.mesh @M ["line"]
dg.nodal @V on @M order 1 lobatto
dg.nodal @W on @M order 2 lobatto
!v = !dg.field<@V>
!w = !dg.field<@W>
!f = !dg.field<faces @V>

// The middle node gets the mean of the two ends. That needs no geometry.
// CHECK: dg.matrix @[[UP:V.interp]] {{.*}}[{{5.0+e-01|0.(4999|5000)[0-9]*}}, {{5.0+e-01|0.(4999|5000)[0-9]*}}]
// CHECK:      dg.kernel @interpolation
// CHECK-NEXT: %[[W:.*]] = dg.apply [@[[UP]]](%u)
// CHECK-NEXT: dg.yield %[[W]]
dg.kernel @interpolation(in "u" %u: !v, out "w" %w: !w) {
  %0 = dg.interp %u : !v -> !w
  dg.yield %0 : !w
}

// CHECK-LABEL: dg.kernel @lifted
// CHECK-DAG: %[[AREA:.*]] = dg.geometry metric : !dg.field<faces @V
// CHECK-DAG: %[[VOLUME:.*]] = dg.geometry metric : !dg.field<@V
// CHECK:     %[[WEIGHTED:.*]] = dg.map(%f, %[[AREA]])
// CHECK:     %[[LIFTED:.*]] = dg.apply [@V.lift](%[[WEIGHTED]])
// CHECK:     dg.map(%[[LIFTED]], %[[VOLUME]])
dg.kernel @lifted(in "f" %f: !f, out "u" %u: !v) {
  %0 = dg.lift %f : !f -> !v
  dg.yield %0 : !v
}

// What nothing uses is not opened.
// CHECK-LABEL: dg.kernel @unused
// CHECK-NEXT:  dg.yield
dg.kernel @unused(in "u" %u: !v) {
  %0 = dg.grad %u : (!v) -> !v
  dg.yield
}
