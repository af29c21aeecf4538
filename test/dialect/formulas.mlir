// RUN: dg-opt %s --split-input-file --verify-diagnostics | dg-opt --split-input-file | FileCheck %s
dg.set @S
!s = !dg.field<@S>

// CHECK-LABEL: @sound
// CHECK:      dg.iterate 100 turns if %{{.*}} (%{{.*}}, %{{.*}}) -> f64 {
// CHECK:      dg.pick %{{.*}} of 2 at 2 by -2 in array<f64: 1.000000e+00, 2.000000e+00, 0.12345678901234{{[0-9]*}}>
// CHECK:      dg.pick %{{.*}} of 2 at 1 by 1{{$}}
dg.kernel @sound(in "p" %p: !dg.field<uniform, 3>, in "u" %u: !s, out "w" %w: !s) {
  %0 = dg.map(%u) : (!s) -> !s {
  ^bb0(%x: f64):
    %always = arith.constant true
    %y = dg.iterate 100 turns if %always (%x, %x) -> f64 {
    ^bb0(%a: f64, %b: f64):
      %next = dg.pick %a of 2 at 2 by -2 in array<f64: 1.0, 2.0, 0.123456789012345>
      %is_last = arith.cmpf olt, %next, %b : f64
      dg.yield %is_last, %next : i1, f64
    }
    %z = dg.pick %y of 2 at 1 by 1
    dg.yield %z : f64
  }
  dg.yield %0 : !s
}

// -----
dg.set @S
!s = !dg.field<@S>
dg.kernel @past_parameters(in "p" %p: !dg.field<uniform, 3>, in "u" %u: !s, out "w" %w: !s) {
  %0 = dg.map(%u) : (!s) -> !s {
  ^bb0(%x: f64):
    // expected-error @+1 {{is not pointwise f64 arithmetic}}
    %z = dg.pick %x of 3 at 1 by 1
    dg.yield %z : f64
  }
  dg.yield %0 : !s
}

// -----
dg.set @S
!s = !dg.field<@S>
dg.kernel @no_condition(in "u" %u: !s, out "w" %w: !s) {
  %0 = dg.map(%u) : (!s) -> !s {
  ^bb0(%x: f64):
    %always = arith.constant true
    // expected-error @+1 {{is not pointwise f64 arithmetic}}
    %y = dg.iterate 100 turns if %always (%x) -> f64 {
    ^bb0(%a: f64):
      dg.yield %a : f64
    }
    dg.yield %y : f64
  }
  dg.yield %0 : !s
}

// -----
dg.set @S
!s = !dg.field<@S>
dg.kernel @two_fields(in "u" %u: !s, in "v" %v: !s, out "w" %w: !s) {
  // expected-error @+1 {{a `compacted` map to read one stored field}}
  %0 = dg.map compacted (%u, %v) : (!s, !s) -> !s {
  ^bb0(%x: f64, %y: f64):
    dg.yield %y : f64
  }
  dg.yield %0 : !s
}
