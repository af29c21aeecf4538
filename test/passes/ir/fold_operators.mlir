// RUN: dg-opt %s --dg-fold-operators | FileCheck %s --implicit-check-not=dg.apply
dg.mesh @M ["line"]
dg.nodal @V on @M order 1 gauss
dg.matrix @A [#dg.kron<line at(0, 0), [dense<[[1.0, 2.0], [3.0, 4.0]]> : tensor<2x2xf64>]>]
dg.matrix @B [#dg.kron<line at(0, 0), [dense<[[5.0, 6.0], [7.0, 8.0]]> : tensor<2x2xf64>]>]
!v = !dg.field<@V>

// A B = [[19, 22], [43, 50]]
// CHECK: dg.matrix @[[AB:[^ ]*]] {{.*}}[1.90{{0*}}e+01, 2.20{{0*}}e+01], [4.30{{0*}}e+01, 5.00{{0*}}e+01]
// CHECK: dg.kernel @product
// CHECK-NEXT: dg.apply [@[[AB]]](%u)
dg.kernel @product(in "u" %u: !v, out "w" %w: !v) {
  %0 = dg.apply [@B](%u) : (!v) -> !v
  %1 = dg.apply [@A](%0) : (!v) -> !v
  dg.yield %1 : !v
}

// The user's own matrices round as they were written.
// CHECK-LABEL: dg.kernel @own
// CHECK: dg.apply [@B](%u)
// CHECK: dg.apply [@A]
dg.kernel @own(in "u" %u: !v, out "w" %w: !v) {
  %0 = dg.apply [@B](%u) {own} : (!v) -> !v
  %1 = dg.apply [@A](%0) {own} : (!v) -> !v
  dg.yield %1 : !v
}

// CHECK-LABEL: dg.kernel @sum
// CHECK: dg.apply [@A, @B](%u, %v)
// CHECK-NOT: arith.addf
dg.kernel @sum(in "u" %u: !v, in "v" %v: !v, out "w" %w: !v) {
  %0 = dg.apply [@A](%u) : (!v) -> !v
  %1 = dg.apply [@B](%v) : (!v) -> !v
  %2 = dg.map(%0, %1) : (!v, !v) -> !v { ^bb0(%a: f64, %b: f64): %r = arith.addf %a, %b : f64  dg.yield %r : f64 }
  dg.yield %2 : !v
}
