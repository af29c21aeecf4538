// What the verifier of the loop over levels refuses.
// RUN: dg-opt %s --split-input-file --verify-diagnostics -o /dev/null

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
    %a = dg.lookup array<f64: 1.0>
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
