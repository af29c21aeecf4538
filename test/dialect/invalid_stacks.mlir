// What the verifiers refuse of stacked spaces.
// RUN: dg-opt %s --split-input-file --verify-diagnostics -o /dev/null

dg.mesh @M ["quad"]
dg.nodal @V on @M order 1 gauss
dg.points @C on @V count 3 levels
// expected-error @below {{expects a mesh or a set, not @C}}
dg.points @D on @C count 2 levels

// -----
dg.mesh @M ["quad"]
dg.nodal @V on @M order 1 gauss
dg.points @C on @V count 3 levels
// expected-error @below {{expects a mesh or a set, not @V}}
dg.points @P on @V count 2

// -----
dg.mesh @M ["quad"]
dg.nodal @V on @M order 1 gauss
dg.points @C on @V count 3 levels
dg.points @I on @V count 4 levels
dg.kernel @k(in "x" %x: !dg.field<@I>) {
  // expected-error @below {{inputs on its own space, per item or uniform}}
  %0 = dg.map(%x) : (!dg.field<@I>) -> !dg.field<@C> { ^bb0(%a: f64): dg.yield %a : f64 }
  dg.yield
}

// -----
dg.mesh @M ["quad"]
dg.nodal @V on @M order 1 gauss
dg.points @C on @V count 3 levels
dg.kernel @k(in "x" %x: !dg.field<@C>) {
  // expected-error @below {{inputs on its own space, per item or uniform}}
  %0 = dg.map(%x) : (!dg.field<@C>) -> !dg.field<@V> { ^bb0(%a: f64): dg.yield %a : f64 }
  dg.yield
}

// -----
dg.mesh @M ["quad"]
dg.nodal @V on @M order 1 gauss
dg.points @C on @V count 3 levels
dg.points @L on @M count 3 levels
dg.kernel @k(in "x" %x: !dg.field<@L>) {
  // expected-error @below {{inputs on its own space, per item or uniform}}
  %0 = dg.map(%x) : (!dg.field<@L>) -> !dg.field<@C> { ^bb0(%a: f64): dg.yield %a : f64 }
  dg.yield
}

// -----
dg.mesh @M ["quad"]
dg.nodal @V on @M order 1 gauss
dg.points @C on @V count 3 levels
dg.kernel @k(in "x" %x: !dg.field<@C>) {
  // expected-error @below {{a nodal field, and its like on faces}}
  %0 = dg.trace %x : !dg.field<@C> -> !dg.field<faces @V>
  dg.yield
}

// -----
dg.mesh @M ["quad"]
dg.nodal @V on @M order 1 gauss
dg.points @C on @V count 3 levels
dg.kernel @k() {
  // expected-error @below {{a flat space}}
  %0 = dg.geometry coords : !dg.field<@C, 2>
  dg.yield
}

// -----
dg.mesh @M ["quad"]
dg.nodal @V on @M order 1 gauss
dg.points @C on @V count 3 levels
dg.kernel @k(in "x" %x: !dg.field<@C>) {
  // expected-error @below {{its like per item or uniform}}
  %0 = dg.integral %x : !dg.field<@C> -> !dg.field<@V>
  dg.yield
}

// -----
dg.mesh @M ["quad"]
dg.nodal @V on @M order 1 gauss
dg.points @C on @V count 3 levels
dg.kernel @k(in "x" %x: !dg.field<faces @C>) {
  // expected-error @below {{its like per item or uniform}}
  %0 = dg.reduce sum %x : !dg.field<faces @C> -> !dg.field<@V>
  dg.yield
}

// -----
dg.mesh @M ["quad"]
dg.nodal @V on @M order 1 gauss
dg.points @C on @V count 3 levels
dg.kernel @k(in "x" %x: !dg.field<faces @C>) {
  // expected-error @below {{fields of one domain, on levels or per item}}
  %0 = dg.recurrence 3 turns (%x) starts [-1] : (!dg.field<faces @C>) -> !dg.field<@C> {
    %a = dg.tap input 0[0] at 0 by 1
    dg.put %a in 0[0] at 0 by 1
  }
  dg.yield
}
