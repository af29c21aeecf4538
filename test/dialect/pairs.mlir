// RUN: dg-opt %s --split-input-file --verify-diagnostics | dg-opt --split-input-file | FileCheck %s
dg.mesh @M ["line"]
dg.nodal @V on @M order 2 lobatto
!v = !dg.field<@V>
!m = !dg.field<@M>

// CHECK: dg.pairs adjacent guarded(%u, %{{.*}}, %c, %c)
// CHECK: dg.log_mean %{{.*}}, %
dg.kernel @k(in "c" %c: !m, in "u" %u: !v, out "d" %d: !v) {
  %metric = dg.geometry metric : !dg.field<@V, 2>
  %0 = dg.pairs adjacent guarded(%u, %metric, %c, %c) : (!v, !dg.field<@V, 2>, !m, !m) -> !v {
    ^bb0(%n: f64, %a: f64, %b: f64, %given: f64): %r = dg.log_mean %a, %b  dg.yield %r, %given : f64, f64
  }
  dg.yield %0 : !v
}

// -----
dg.mesh @M ["line"]
dg.nodal @V on @M order 2 gauss
!v = !dg.field<@V>
dg.kernel @k(in "u" %u: !v, out "d" %d: !v) {
  %metric = dg.geometry metric : !dg.field<@V, 2>
  // expected-error @+1 {{Lobatto points}}
  %0 = dg.pairs all(%u, %metric) : (!v, !dg.field<@V, 2>) -> !v { ^bb0(%n: f64, %a: f64, %b: f64): dg.yield %a, %b : f64, f64 }
  dg.yield %0 : !v
}

// -----
dg.mesh @M ["line"]
dg.nodal @V on @M order 2 lobatto
!v = !dg.field<@V>
dg.kernel @k(in "u" %u: !v, out "d" %d: !v) {
  %metric = dg.geometry metric : !dg.field<@V, 2>
  // expected-error @+1 {{and its guard}}
  %0 = dg.pairs all guarded(%u, %metric) : (!v, !dg.field<@V, 2>) -> !v { ^bb0(%n: f64, %a: f64, %b: f64): dg.yield %a, %b : f64, f64 }
  dg.yield %0 : !v
}

// -----
dg.mesh @M ["line"]
dg.nodal @V on @M order 2 lobatto
!v = !dg.field<@V>
dg.kernel @k(in "u" %u: !v, out "d" %d: !v) {
  %metric = dg.geometry metric : !dg.field<@V, 2>
  // expected-error @+1 {{an f64 argument for each}}
  %0 = dg.pairs all(%u, %metric) : (!v, !dg.field<@V, 2>) -> !v { ^bb0(%a: f64, %b: f64): dg.yield %a, %b : f64, f64 }
  dg.yield %0 : !v
}

// -----
dg.mesh @M ["line"]
dg.nodal @V on @M order 2 lobatto
!v = !dg.field<@V>
dg.kernel @k(in "u" %u: !v, out "d" %d: !v) {
  %metric = dg.geometry metric : !dg.field<@V, 2>
  // expected-error @+1 {{must end by yielding}}
  %0 = dg.pairs all(%u, %metric) : (!v, !dg.field<@V, 2>) -> !v { ^bb0(%n: f64, %a: f64, %b: f64): dg.yield %a : f64 }
  dg.yield %0 : !v
}
