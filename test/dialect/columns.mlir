// The loop over levels, and the ops that meet the caller's code: what parses back, and what the verifiers refuse.
// RUN: dg-opt %s --split-input-file --verify-diagnostics | dg-opt --split-input-file | FileCheck %s

dg.set @S
// CHECK: dg.points @C on @S count 3 levels
dg.points @C on @S count 3 levels
// CHECK: dg.extern @f ["in", "out"] ["x", "y"] : [!dg.field<@C>, !dg.field<@C>]
dg.extern @f ["in", "out"] ["x", "y"] : [!dg.field<@C>, !dg.field<@C>]
dg.kernel @k(inout "x" %x: !dg.field<@C>) {
  // CHECK: dg.recurrence 2 turns (%x) starts [0]
  %0 = dg.recurrence 2 turns (%x) starts [0] : (!dg.field<@C>) -> !dg.field<@C> {
    // CHECK-NEXT: dg.tap result 0[0] at 2 by -1 carried
    %a = dg.tap result 0[0] at 2 by -1 carried
    // CHECK-NEXT: dg.lookup [5.000000e-01, 2.000000e+00]
    %b = dg.lookup [0.5, 2.0]
    %c = arith.mulf %a, %b : f64
    // CHECK: dg.put %{{.*}} in 0[0] at 1 by -1
    dg.put %c in 0[0] at 1 by -1
  }
  // CHECK: %[[FIRST:.*]]:2 = dg.call @f
  // CHECK: dg.call @f(%[[FIRST]]#0, %[[FIRST]]#1)
  %1:2 = dg.call @f(%0) : (!dg.field<@C>) -> (!dg.field<@C>, !dg.field<uniform>)
  %2:2 = dg.call @f(%1#0, %1#1) : (!dg.field<@C>, !dg.field<uniform>) -> (!dg.field<@C>, !dg.field<uniform>)
  dg.yield %2#0 : !dg.field<@C>
} {plain = ["x"]}

// -----
dg.set @S
dg.points @C on @S count 3 levels
dg.kernel @k(in "x" %x: !dg.field<@C>) {
  // expected-error @below {{stay within the levels}}
  %0 = dg.recurrence 2 turns (%x) starts [0] : (!dg.field<@C>) -> !dg.field<@C> {
    %a = dg.tap input 0[0] at 0 by 1
    dg.put %a in 0[0] at 0 by -1
  }
  dg.yield
}

// -----
dg.set @S
dg.points @C on @S count 3 levels
dg.kernel @k(in "x" %x: !dg.field<@C>) {
  // expected-error @below {{components that its fields have}}
  %0 = dg.recurrence 2 turns (%x) starts [0] : (!dg.field<@C>) -> !dg.field<@C> {
    %a = dg.tap result 1[0] at 0 by 1
    dg.put %a in 0[0] at 0 by 1
  }
  dg.yield
}

// -----
dg.set @S
dg.points @C on @S count 3 levels
dg.kernel @k(in "x" %x: !dg.field<@C>) {
  // expected-error @below {{never write the same level in the same turn}}
  %0 = dg.recurrence 2 turns (%x) starts [0] : (!dg.field<@C>) -> !dg.field<@C> {
    %a = dg.tap input 0[0] at 0 by 1
    dg.put %a in 0[0] at 0 by 1
    dg.put %a in 0[0] at 2 by -1
  }
  dg.yield
}

// -----
dg.set @S
dg.points @C on @S count 3 levels
dg.kernel @k(in "x" %x: !dg.field<@C>) {
  // expected-error @below {{a constant for each turn}}
  %0 = dg.recurrence 2 turns (%x) starts [0] : (!dg.field<@C>) -> !dg.field<@C> {
    %a = dg.lookup [1.0]
    dg.put %a in 0[0] at 0 by 1
  }
  dg.yield
}

// -----
dg.set @S
dg.points @C on @S count 3 levels
dg.kernel @k(in "x" %x: !dg.field<@C>) {
  // expected-error @below {{each start to be -1, or an input}}
  %0 = dg.recurrence 2 turns (%x) starts [1] : (!dg.field<@C>) -> !dg.field<@C> {
    %a = dg.tap input 0[0] at 0 by 1
    dg.put %a in 0[0] at 0 by 1
  }
  dg.yield
}

// -----
dg.set @S
dg.points @C on @S count 3
dg.kernel @k(in "x" %x: !dg.field<@C>) {
  // expected-error @below {{on levels or per item}}
  %0 = dg.recurrence 2 turns (%x) starts [0] : (!dg.field<@C>) -> !dg.field<@C> {
    %a = dg.tap input 0[0] at 0 by 1
    dg.put %a in 0[0] at 0 by 1
  }
  dg.yield
}

// -----
dg.set @S
// expected-error @below {{cannot pass '!dg.field<@S>' as 'inout'}}
dg.extern @f ["inout"] ["x"] : [!dg.field<@S>]

// -----
dg.set @S
dg.extern @f ["out"] ["x"] : [!dg.field<@S>]
dg.kernel @k() {
  // expected-error @below {{a uniform result for its success}}
  %0 = dg.call @f() : () -> !dg.field<@S>
  dg.yield
}

// -----
dg.mesh @M ["tri", "quad"]
// expected-error @below {{expects a plain parameter to be a field on one shape}}
dg.kernel @k(in "x" %x: !dg.field<@M>) { dg.yield } {plain = ["x"]}
