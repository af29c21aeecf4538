// Groups and loops print and parse back, in their own syntax and in the generic one.
// RUN: dg-opt %s | dg-opt | FileCheck %s
// RUN: dg-opt %s --mlir-print-op-generic | dg-opt | FileCheck %s

dg.mesh @M ["quad"]
dg.nodal @V on @M order 1 gauss
dg.matrix @I [#dg.kron<quad at(0, 0), [2, 2]>]
!v = !dg.field<@V>
!f = !dg.field<faces @V>
!m = !dg.field<@M>

// CHECK-LABEL: @groups
// CHECK:      %[[KEPT:.*]] = dg.phase -> !dg.field<@V> {
// CHECK:      dg.planes {
// CHECK-NEXT:   dg.apply [@I](%[[KEPT]])
dg.kernel @groups(in "u" %u: !v) {
  dg.chain over @M {
    %kept = dg.phase -> !v {
      %0 = dg.apply [@I](%u) : (!v) -> !v
      dg.yield %0 : !v
    }
    dg.planes {
      %0 = dg.apply [@I](%kept) : (!v) -> !v
      dg.yield
    }
    dg.yield
  }
  dg.yield
}

// CHECK-LABEL: @loops
dg.kernel @loops(in "u" %u: !v, in "f" %f: !f) {
  dg.chain over @M {
    // CHECK:      %[[MIRROR:.*]] = dg.mirror
    // CHECK-NEXT: %[[COPY:.*]] = dg.buffer of %[[MIRROR]] : {{.*}} {by_faces, gaps} -> !dg.field<faces @V>
    // CHECK-NEXT: %[[OWN:.*]] = dg.buffer {one_plane} -> !dg.field<@V>
    // CHECK-NEXT: %[[WORK:.*]] = dg.buffer {points = 3 : i64} -> !dg.field<@M>
    // CHECK-NEXT: dg.loops quad attributes {flops = 7 : i64, staged} {
    %mirror = dg.mirror %f : !f
    %copy = dg.buffer of %mirror : !f {by_faces, gaps} -> !f
    %own = dg.buffer {one_plane} -> !v
    %work = dg.buffer {points = 3} -> !m
    dg.loops quad attributes {flops = 7, staged} {
      // CHECK-NEXT: dg.nest "faces" {
      // CHECK-NEXT: dg.forall 8 over !dg.field<faces @V> owned {
      // CHECK-NEXT: ^bb0(%[[P:.*]]: index):
      dg.nest "faces" {
        dg.forall 8 over !f owned { ^bb0(%p: index):
          // CHECK-NEXT: dg.pace 2.5
          // CHECK-NEXT: dg.whether on_boundary
          // CHECK-NEXT: %[[A:.*]] = dg.load %f[%[[P]] + 1] [ 0] : !dg.field<faces @V>
          // CHECK-NEXT: %[[B:.*]] = dg.load %u[ 2] [%[[P]] + 0] : !dg.field<@V>
          // CHECK-NEXT: dg.store streamed %[[A]] in %[[COPY]][%[[P]] + 0] [ 0]
          dg.pace 2.5
          %is = dg.whether on_boundary
          %a = dg.load %f[%p + 1] [0] : !f
          %b = dg.load %u[2] [%p + 0] : !v
          dg.store streamed %a in %copy[%p + 0] [0] : !f
          // CHECK-NEXT: %[[TABLE:.*]] = dg.table staged dense<[1, 2]> : tensor<2xi32>
          // CHECK-NEXT: %[[ENTRY:.*]] = dg.entry %[[TABLE]][%[[P]] + 1] : tensor<2xi32> -> index
          // CHECK-NEXT: %[[C:.*]] = dg.unheld 5.0{{0*}}e-01
          // CHECK-NEXT: :2 = dg.quotients %[[A]], %[[B]] over %[[C]] by %[[B]] : f64, f64
          // CHECK-NEXT: dg.forall 4 over !dg.field<@V> plane %[[ENTRY]] {
          %table = dg.table staged dense<[1, 2]> : tensor<2xi32>
          %entry = dg.entry %table[%p + 1] : tensor<2xi32> -> index
          %c = dg.unheld 0.5
          %q:2 = dg.quotients %a, %b over %c by %b : f64, f64
          dg.forall 4 over !v plane %entry { ^bb0(%i: index): }
        }
      }
      // CHECK: dg.convert %[[OWN]] from %u : !dg.field<@V>
      dg.nest "convert" { dg.convert %own from %u : !v }
      // CHECK: dg.fold min over !dg.field<@V> into %[[WORK]] : !dg.field<@M> {
      dg.nest "fold" {
        dg.fold min over !v into %work : !m { ^bb0(%p: index, %c: index):
          %a = dg.load %own[%p + 0] [%c + 0] : !v
          dg.yield %a : f64
        }
      }
    }
    dg.yield
  }
  dg.yield
}
