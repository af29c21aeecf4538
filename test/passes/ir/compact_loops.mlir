// RUN: dg-opt %s --dg-compact-loops | FileCheck %s
dg.set @S
!s = !dg.field<@S>

// The flag, the argument and the sine are stored, so the sine is taken once.
// CHECK-LABEL: @costly
// CHECK:      %[[EARLY:.*]] = dg.map(%u) {{.*}}-> !dg.field<@S, 3>
// CHECK:      math.sin
// CHECK:      %[[LEFT:.*]] = dg.map compacted(%[[EARLY]])
// CHECK:      dg.iterate 100 turns if %true
// CHECK:      dg.map(%[[EARLY]], %[[LEFT]])
// CHECK-NOT:  math.sin
// CHECK:      arith.select
// CHECK-NOT:  math.sin
dg.kernel @costly(in "u" %u: !s, out "w" %w: !s) {
  %0 = dg.map(%u) : (!s) -> !s {
  ^bb0(%x: f64):
    %sine = math.sin %x : f64
    %entered = arith.cmpf olt, %sine, %x : f64
    %y = dg.iterate 100 turns if %entered (%x) -> f64 {
    ^bb0(%a: f64):
      %next = math.cos %a : f64
      %is_last = arith.cmpf olt, %next, %a : f64
      dg.yield %is_last, %next : i1, f64
    }
    %sum = arith.addf %y, %sine : f64
    dg.yield %sum : f64
  }
  dg.yield %0 : !s
}

// CHECK-LABEL: @cheap
// CHECK-NOT: compacted
dg.kernel @cheap(in "u" %u: !s, out "w" %w: !s) {
  %0 = dg.map(%u) : (!s) -> !s {
  ^bb0(%x: f64):
    %sine = math.sin %x : f64
    %entered = arith.cmpf olt, %sine, %x : f64
    %y = dg.iterate 100 turns if %entered (%x) -> f64 {
    ^bb0(%a: f64):
      %next = arith.negf %a : f64
      %is_last = arith.cmpf olt, %next, %a : f64
      dg.yield %is_last, %next : i1, f64
    }
    %sum = arith.addf %y, %sine : f64
    dg.yield %sum : f64
  }
  dg.yield %0 : !s
}

// CHECK-LABEL: @always_entered
// CHECK-NOT: compacted
dg.kernel @always_entered(in "u" %u: !s, out "w" %w: !s) {
  %0 = dg.map(%u) : (!s) -> !s {
  ^bb0(%x: f64):
    %sine = math.sin %x : f64
    %entered = arith.constant true
    %y = dg.iterate 100 turns if %entered (%x) -> f64 {
    ^bb0(%a: f64):
      %next = math.cos %a : f64
      %is_last = arith.cmpf olt, %next, %a : f64
      dg.yield %is_last, %next : i1, f64
    }
    %sum = arith.addf %y, %sine : f64
    dg.yield %sum : f64
  }
  dg.yield %0 : !s
}
