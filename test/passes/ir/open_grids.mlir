// RUN: dg-opt %s --dg-open-grids=share | FileCheck %s --check-prefixes=CHECK,SHARED --implicit-check-not=dg.lift
// RUN: dg-opt %s --dg-open-grids | FileCheck %s --check-prefixes=CHECK,APART --implicit-check-not="upper flux"
dg.set @L.0 axis
dg.set @L = [@L.0]
dg.modal @Z on @L serendipity dim 1 order 2
!z = !dg.field<@Z>
!f = !dg.field<faces @Z>

// A jump is opposite on the two sides, so one cell may work it out for both.
// CHECK-LABEL: @jump
// CHECK:  dg.itemwise
// CHECK:  dg.shift {{.*}} up 0
// SHARED: "upper flux, axis 0"
// APART:  dg.itemwise
dg.kernel @jump(in "u" %u: !z, out "r" %r: !z) {
  %0 = dg.trace %u : !z -> !f
  %1 = dg.neighbor %0 : !f
  %2 = dg.map(%0, %1) : (!f, !f) -> !f { ^bb0(%a: f64, %b: f64): %d = arith.subf %a, %b : f64  dg.yield %d : f64 }
  %3 = dg.lift %2 : !f -> !z
  dg.yield %3 : !z
}

// A sum is not.
// CHECK-LABEL: @sum
// CHECK-NOT: "upper flux, axis 0"
// CHECK: dg.yield %{{.*}} : !dg.field<@Z>
dg.kernel @sum(in "u" %u: !z, out "r" %r: !z) {
  %0 = dg.trace %u : !z -> !f
  %1 = dg.neighbor %0 : !f
  %2 = dg.map(%0, %1) : (!f, !f) -> !f { ^bb0(%a: f64, %b: f64): %d = arith.addf %a, %b : f64  dg.yield %d : f64 }
  %3 = dg.lift %2 : !f -> !z
  dg.yield %3 : !z
}
