// --dg-to-loops on steps that are interleaved.
// RUN: dg-opt %s --split-input-file --dg-to-loops --verify-diagnostics | FileCheck %s --implicit-check-not=dg.nest

// A phase is one loop, and what is in registers has no buffer.
// CHECK-LABEL: @phase
// CHECK:      dg.buffer {{.*}}<param 1>
// CHECK-NEXT: dg.loops
// CHECK-NEXT: dg.nest
// CHECK:      %[[E:.*]] = math.exp
// CHECK-NEXT: %[[S:.*]] = math.sin %[[E]]
// CHECK-NEXT: dg.store %[[S]]
!s = !dg.field<@S>
module attributes {dg.target = {gpu = "sm_90"}} {
dg.set @S
dg.kernel @phase(in "x" %x: !s, out "y" %y: !s) {
  %out = dg.chain over @S block 32 threads 32 -> !s {
    %kept = dg.phase -> !s {
      %0 = dg.map(%x) {storage = [#dg.storage<register 0>]} : (!s) -> !s {
        ^bb0(%a: f64): %r = math.exp %a : f64  dg.yield %r : f64
      }
      %1 = dg.map(%0) {storage = [#dg.storage<param 1>]} : (!s) -> !s {
        ^bb0(%a: f64): %r = math.sin %a : f64  dg.yield %r : f64
      }
      dg.yield %1 : !s
    }
    dg.yield %kept : !s
  }
  dg.yield %out : !s
}
}

// -----
// The map and the pass along a plane go plane by plane. The pass across them follows, and runs the epilogue.
// CHECK-LABEL: @planes
// CHECK:      scf.for %[[PLANE:[^ ]*]] =
// CHECK-NEXT:   dg.nest "1.map"
// CHECK-NEXT:     dg.forall 8 over !dg.field<@V> plane %[[PLANE]]
// CHECK:        dg.nest "2.apply"
// CHECK-NOT:      math.absf
// CHECK:      {{^        }}dg.nest "2.apply"
// CHECK:        %[[DONE:.*]] = math.absf
// CHECK-NEXT:   dg.store %[[DONE]]
!v = !dg.field<@V>
dg.mesh @M ["hex"]
dg.nodal @V on @M order 1 gauss
dg.matrix @Along [#dg.kron<hex at(0, 0), [2, 2, dense<[[1.0, 2.0], [3.0, 4.0]]> : tensor<2x2xf64>]>]
dg.matrix @Across [#dg.kron<hex at(0, 0), [dense<[[1.0, 2.0], [3.0, 4.0]]> : tensor<2x2xf64>, 2, 2]>]
dg.kernel @planes(in "u" %u: !v, out "w" %w: !v) {
  %out = dg.chain over @M block 4 -> !v {
    %sum = dg.planes -> !v {
      %0 = dg.map(%u) {storage = [#dg.storage<scratch 0>]} : (!v) -> !v {
        ^bb0(%a: f64): %r = math.exp %a : f64  dg.yield %r : f64
      }
      %1 = dg.apply [@Along, @Across](%0, %u) {storage = [#dg.storage<scratch 8>]} : (!v, !v) -> !v
      dg.yield %1 : !v
    }
    %2 = dg.map epilogue(%sum) {storage = [#dg.storage<param 1>]} : (!v) -> !v {
      ^bb0(%a: f64): %r = math.absf %a : f64  dg.yield %r : f64
    }
    dg.yield %2 : !v
  }
  dg.yield %out : !v
}

// -----
dg.set @S
dg.kernel @phase_on_a_cpu() {
  // expected-error @below {{must run after the passes for the module's target, and no other's}}
  dg.chain over @S {
    dg.phase { dg.yield }
    dg.yield
  }
  dg.yield
}
