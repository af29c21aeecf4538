// RUN: dg-opt %s --dg-store-gradients | FileCheck %s --implicit-check-not=in_memory
dg.mesh @M ["line"]
dg.nodal @V on @M order 1 gauss
!v = !dg.field<@V>

// A gradient that a schedule has placed stays there, and no other operator is touched.
// CHECK: dg.grad %u {placement = "in_memory"}
// CHECK: dg.grad %u {placement = "shared"}
// CHECK: dg.div %u :
dg.kernel @k(in "u" %u: !v, out "f" %f: !v, out "g" %g: !v, out "h" %h: !v) {
  %0 = dg.grad %u : (!v) -> !v
  %1 = dg.grad %u {placement = "shared"} : (!v) -> !v
  %2 = dg.div %u : (!v) -> !v
  dg.yield %0, %1, %2 : !v, !v, !v
}
