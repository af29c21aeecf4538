// RUN: dg-opt %s --dg-fuse-gradients | FileCheck %s --check-prefixes=CHECK,ALWAYS
// RUN: dg-opt %s --dg-fuse-gradients=auto | FileCheck %s --check-prefixes=CHECK,AUTO
dg.mesh @M ["line"]
dg.nodal @V on @M order 3 gauss
!v = !dg.field<@V>

// CHECK-LABEL: @into_map
// ALWAYS-NOT: dg.grad
// ALWAYS:     %[[ROWS:.*]] = dg.rows [{{.*}}](%u)
// ALWAYS:     dg.map({{.*}}%[[ROWS]]
// ALWAYS-NOT: dg.map
// ALWAYS:     math.exp
// AUTO:       dg.grad
// AUTO:       at this order it is faster line by line
dg.kernel @into_map(in "u" %u: !v, out "q" %q: !v) {
  %0 = dg.grad %u : (!v) -> !v
  %1 = dg.map(%0) : (!v) -> !v { ^bb0(%a: f64): %r = math.exp %a : f64  dg.yield %r : f64 }
  dg.yield %1 : !v
}

// CHECK-LABEL: @no_reader
// CHECK:  dg.grad
// ALWAYS: is not fused: no pointwise work reads it
dg.kernel @no_reader(in "u" %u: !v, out "g" %g: !v) {
  %0 = dg.grad %u : (!v) -> !v
  dg.yield %0 : !v
}
