// Each op inside a kernel prints and parses back, in its own syntax and in the generic one.
// RUN: dg-opt %s | dg-opt | FileCheck %s
// RUN: dg-opt %s --mlir-print-op-generic | dg-opt | FileCheck %s

dg.mesh @Omega ["quad"] boundaries ["wall"]
dg.nodal @V on @Omega order 1 gauss
dg.quadrature @Q of @V degree 5
dg.matrix @I [#dg.kron<quad at(0, 0), [2, 2]>]
!v = !dg.field<@V>
!v2 = !dg.field<@V, 2>
!f = !dg.field<faces @V>
!q = !dg.field<@Q>

// CHECK-LABEL: @operators
dg.kernel @operators(in "u" %u: !v, in "F" %F: !v2, in "f" %f: !f, in "q" %q: !q) {
  // CHECK-NEXT: dg.grad %u : (!dg.field<@V>) -> !dg.field<@V, 2>
  // CHECK-NEXT: dg.grad %u, %f {names = ["g"]} : (!dg.field<@V>, !dg.field<faces @V>) -> !dg.field<@V, 2>
  // CHECK-NEXT: dg.div %F : (!dg.field<@V, 2>) -> !dg.field<@V>
  // CHECK-NEXT: dg.div %F, %f :
  %0 = dg.grad %u : (!v) -> !v2
  %1 = dg.grad %u, %f {names = ["g"]} : (!v, !f) -> !v2
  %2 = dg.div %F : (!v2) -> !v
  %3 = dg.div %F, %f : (!v2, !f) -> !v
  // CHECK-NEXT: dg.weak_div %F : !dg.field<@V, 2> -> !dg.field<@V>
  // CHECK-NEXT: dg.lift %f : !dg.field<faces @V> -> !dg.field<@V>
  // CHECK-NEXT: dg.trace %u : !dg.field<@V> -> !dg.field<faces @Q>
  // CHECK-NEXT: dg.interp %u : !dg.field<@V> -> !dg.field<@Q>
  // CHECK-NEXT: dg.project %q : !dg.field<@Q> -> !dg.field<@V>
  // CHECK-NEXT: dg.conservative %f : !dg.field<faces @V>
  %4 = dg.weak_div %F : !v2 -> !v
  %5 = dg.lift %f : !f -> !v
  %6 = dg.trace %u : !v -> !dg.field<faces @Q>
  %7 = dg.interp %u : !v -> !q
  %8 = dg.project %q : !q -> !v
  %9 = dg.conservative %f : !f
  // CHECK-NEXT: dg.integral %f : !dg.field<faces @V> -> !dg.field<@Omega>
  // CHECK-NEXT: dg.reduce max %F : !dg.field<@V, 2> -> !dg.field<uniform, 2>
  // CHECK-NEXT: dg.apply [@I, @I](%u, %u) : (!dg.field<@V>, !dg.field<@V>) -> !dg.field<@V>
  %10 = dg.integral %f : !f -> !dg.field<@Omega>
  %11 = dg.reduce max %F : !v2 -> !dg.field<uniform, 2>
  %12 = dg.apply [@I, @I](%u, %u) : (!v, !v) -> !v
  dg.yield
}

// CHECK-LABEL: @views
dg.kernel @views(in "u" %u: !v, in "f" %f: !f) {
  // CHECK-NEXT: dg.geometry coords : !dg.field<@Q, 2>
  // CHECK-NEXT: dg.geometry metric stored : !dg.field<@V, 5>
  // CHECK-NEXT: dg.geometry metric : !dg.field<faces @V, 3>
  // CHECK-NEXT: dg.geometry side : !dg.field<faces @V>
  // CHECK-NEXT: dg.geometry boundary : !dg.field<faces @V>
  %0 = dg.geometry coords : !dg.field<@Q, 2>
  %1 = dg.geometry metric stored : !dg.field<@V, 5>
  %2 = dg.geometry metric : !dg.field<faces @V, 3>
  %3 = dg.geometry side : !f
  %4 = dg.geometry boundary : !f
  // CHECK-NEXT: dg.neighbor %f : !dg.field<faces @V>
  // CHECK-NEXT: dg.mirror %f : !dg.field<faces @V>
  // CHECK-NEXT: dg.rows [@I](%u) : (!dg.field<@V>) -> !dg.field<@V>
  %5 = dg.neighbor %f : !f
  %6 = dg.mirror %f : !f
  %7 = dg.rows [@I](%u) : (!v) -> !v
  dg.yield
}

// CHECK-LABEL: @map
// CHECK:      %{{.*}}:2 = dg.map owned(%f, %e, %s) :
// CHECK:      } interior {
// CHECK-NEXT: ^bb0(%[[A:[^:]*]]: f64, %{{.*}}: f64, %[[C:.*]]: f64):
// CHECK-NEXT:   dg.yield %[[A]], %[[C]] : f64, f64
dg.kernel @map(in "f" %f: !f, in "e" %e: !dg.field<@Omega>, value "s" %s: !dg.field<uniform>) {
  %0:2 = dg.map owned(%f, %e, %s) : (!f, !dg.field<@Omega>, !dg.field<uniform>) -> (!f, !f) {
  ^bb0(%a: f64, %b: f64, %c: f64):
    %1 = arith.divf %a, %b : f64
    dg.yield %1, %c : f64, f64
  } interior {
  ^bb0(%a: f64, %b: f64, %c: f64):
    dg.yield %a, %c : f64, f64
  }
  dg.yield
}

// CHECK-LABEL: @chains
// CHECK: dg.chain {
// CHECK: dg.chain over @Omega block 8 prefetch -> !dg.field<@V> {
// CHECK:   dg.apply [@I](%u) {storage = [#dg.storage<pool 0>]}
// CHECK: dg.chain over @Omega block 8 lagged {
// CHECK: dg.chain over @Omega block 2 threads 64 {
dg.kernel @chains(in "u" %u: !v) {
  dg.chain { dg.yield }
  %0 = dg.chain over @Omega block 8 prefetch -> !v {
    %1 = dg.apply [@I](%u) {storage = [#dg.storage<pool 0>]} : (!v) -> !v
    dg.yield %1 : !v
  }
  dg.chain over @Omega block 8 lagged { dg.yield }
  dg.chain over @Omega block 2 threads 64 { dg.yield }
  dg.yield
}
