// The loop over levels prints and parses back.
// RUN: dg-opt %s | dg-opt | FileCheck %s

dg.set @S
// CHECK: dg.points @C on @S count 3 levels
dg.points @C on @S count 3 levels
dg.kernel @k(inout "x" %x: !dg.field<@C>) {
  // CHECK: dg.recurrence 2 turns (%x) starts [0]
  %0 = dg.recurrence 2 turns (%x) starts [0] : (!dg.field<@C>) -> !dg.field<@C> {
    // CHECK-NEXT: dg.tap result 0[0] at 2 by -1 carried
    %a = dg.tap result 0[0] at 2 by -1 carried
    // CHECK-NEXT: dg.lookup array<f64: 5.000000e-01, 0.12345678901234{{[0-9]*}}>
    %b = dg.lookup array<f64: 0.5, 0.123456789012345>
    %c = arith.mulf %a, %b : f64
    // CHECK: dg.put %{{.*}} in 0[0] at 1 by -1
    dg.put %c in 0[0] at 1 by -1
  }
  dg.yield %0 : !dg.field<@C>
}
