// RUN: dg-opt %s --dg-hoist-from-points | FileCheck %s
dg.mesh @M ["line"]
dg.nodal @V on @M order 3 lobatto
!v = !dg.field<@V>
!v2 = !dg.field<@V, 2>
!m = !dg.field<@M>

// CHECK-LABEL: @costly
// CHECK:      %[[E:.*]] = dg.map(%c) {{.*}}-> !dg.field<@M>
// CHECK-NEXT: ^bb0
// CHECK-NEXT: math.exp
// CHECK:      dg.map({{.*}}%[[E]]
// CHECK-NOT:  math.exp
dg.kernel @costly(in "c" %c: !m, in "u" %u: !v, out "w" %w: !v) {
  %0 = dg.map(%c, %u) : (!m, !v) -> !v {
    ^bb0(%a: f64, %b: f64): %e = math.exp %a : f64  %r = arith.mulf %e, %b : f64  dg.yield %r : f64
  }
  dg.yield %0 : !v
}

// CHECK-LABEL: @cheap
// CHECK-NEXT: dg.map(%c, %u)
dg.kernel @cheap(in "c" %c: !m, in "u" %u: !v, out "w" %w: !v) {
  %0 = dg.map(%c, %u) : (!m, !v) -> !v {
    ^bb0(%a: f64, %b: f64): %e = arith.mulf %a, %a : f64  %r = arith.mulf %e, %b : f64  dg.yield %r : f64
  }
  dg.yield %0 : !v
}
