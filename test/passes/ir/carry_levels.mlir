// RUN: dg-opt %s --dg-carry-levels | FileCheck %s --implicit-check-not=carried
dg.set @S
dg.points @C on @S count 20 levels
!c = !dg.field<@C>

// CHECK-LABEL: @written
// CHECK-DAG: dg.tap result 0[0] at 1 by 1 carried
// CHECK-DAG: dg.tap result 0[0] at 0 by 1 carried
dg.kernel @written(inout "x" %x: !c) {
  %0 = dg.recurrence 18 turns (%x) starts [0] : (!c) -> !c {
    %a = dg.tap result 0[0] at 1 by 1
    %b = dg.tap result 0[0] at 0 by 1
    %r = arith.divf %a, %b : f64
    dg.put %r in 0[0] at 2 by 1
  }
  dg.yield %0 : !c
}

// Only the leading level of a stencil is loaded.
// CHECK-LABEL: @read
// CHECK: dg.tap input 0[0] at 18 by -1 carried
dg.kernel @read(in "x" %x: !c, out "y" %y: !c) {
  %0 = dg.recurrence 18 turns (%x) starts [-1] : (!c) -> !c {
    %a = dg.tap input 0[0] at 18 by -1
    %b = dg.tap input 0[0] at 17 by -1
    %r = arith.divf %a, %b : f64
    dg.put %r in 0[0] at 18 by -1
  }
  dg.yield %0 : !c
}

// CHECK-LABEL: @far
dg.kernel @far(inout "x" %x: !c) {
  %0 = dg.recurrence 11 turns (%x) starts [0] : (!c) -> !c {
    %a = dg.tap result 0[0] at 0 by 1
    dg.put %a in 0[0] at 9 by 1
  }
  dg.yield %0 : !c
}

// A put at another pace might come between.
// CHECK-LABEL: @two_paces
dg.kernel @two_paces(inout "x" %x: !c) {
  %0 = dg.recurrence 8 turns (%x) starts [0] : (!c) -> !c {
    %a = dg.tap result 0[0] at 0 by 1
    %r = math.exp %a : f64
    dg.put %r in 0[0] at 1 by 1
    dg.put %a in 0[0] at 19 by 0
  }
  dg.yield %0 : !c
}
