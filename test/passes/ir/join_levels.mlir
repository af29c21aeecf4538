// RUN: dg-opt %s --dg-form-chains --dg-join-levels | FileCheck %s
dg.mesh @M ["quad"]
dg.nodal @V on @M order 1 gauss
dg.points @C on @V count 8 levels
!v = !dg.field<@V>
!c = !dg.field<@C>

// CHECK-LABEL: @joined
// CHECK: math.exp
// CHECK: math.sin
// CHECK: arith.mulf
dg.kernel @joined(in "q" %q: !c, in "b" %b: !v, out "r" %r: !c) {
  %0 = dg.map(%q) : (!c) -> !c { ^bb0(%a: f64): %s = math.sin %a : f64  dg.yield %s : f64 }
  %1 = dg.map(%b) : (!v) -> !v { ^bb0(%a: f64): %s = math.exp %a : f64  dg.yield %s : f64 }
  %2 = dg.map(%0, %1) : (!c, !v) -> !c { ^bb0(%x: f64, %y: f64): %s = arith.mulf %x, %y : f64  dg.yield %s : f64 }
  dg.yield %2 : !c
}

// The flat step overwrites what the first level step reads.
// CHECK-LABEL: @kept
// CHECK: arith.addf
// CHECK: math.exp
dg.kernel @kept(inout "b" %b: !v, in "q" %q: !c, out "r" %r: !c) {
  %0 = dg.map(%q, %b) : (!c, !v) -> !c { ^bb0(%x: f64, %y: f64): %s = arith.addf %x, %y : f64  dg.yield %s : f64 }
  %1 = dg.map(%b) : (!v) -> !v { ^bb0(%a: f64): %s = math.exp %a : f64  dg.yield %s : f64 }
  dg.yield %1, %0 : !v, !c
}
