// The processor has so few registers here that it has room for two running products, but not for three.
// RUN: dg-opt %s --dg-split | FileCheck %s --implicit-check-not=dg.recurrence
!c = !dg.field<@C, 3>
module attributes {dg.target = {registers = 1}} {
dg.set @S
dg.points @C on @S count 20 levels

// CHECK-LABEL: @apart
// CHECK: %[[FIRST:.*]] = dg.recurrence 19 turns (%q)
// CHECK-COUNT-2: dg.put
// CHECK-NOT: dg.put
// CHECK: dg.recurrence 19 turns (%[[FIRST]])
// CHECK: dg.put
// CHECK-NOT: dg.put
// CHECK: is cut into 2
dg.kernel @apart(inout "q" %q: !c) {
  %0 = dg.recurrence 19 turns (%q) starts [0] : (!c) -> !c {
    %a = dg.tap result 0[0] at 0 by 1
    %b = dg.tap result 0[1] at 0 by 1
    %c = dg.tap result 0[2] at 0 by 1
    %aa = arith.mulf %a, %a : f64
    %bb = arith.mulf %b, %b : f64
    %cc = arith.mulf %c, %c : f64
    dg.put %aa in 0[0] at 1 by 1
    dg.put %bb in 0[1] at 1 by 1
    dg.put %cc in 0[2] at 1 by 1
  }
  dg.yield %0 : !c
}

// CHECK-LABEL: @coupled
// CHECK: dg.recurrence
// CHECK: cannot be cut
dg.kernel @coupled(inout "q" %q: !c) {
  %0 = dg.recurrence 19 turns (%q) starts [0] : (!c) -> !c {
    %a = dg.tap result 0[0] at 0 by 1
    %b = dg.tap result 0[1] at 0 by 1
    %c = dg.tap result 0[2] at 0 by 1
    %aa = arith.mulf %a, %a : f64
    %bb = arith.mulf %b, %b : f64
    %cc = arith.mulf %c, %c : f64
    dg.put %bb in 0[0] at 1 by 1
    dg.put %cc in 0[1] at 1 by 1
    dg.put %aa in 0[2] at 1 by 1
  }
  dg.yield %0 : !c
}
}
