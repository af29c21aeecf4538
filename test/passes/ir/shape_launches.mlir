// RUN: dg-opt %s --dg-shape-launches --verify-diagnostics | FileCheck %s
!n = !dg.field<@N>
module attributes {dg.target = {gpu = "sm_90"}} {
dg.set @S
dg.points @N on @S count 16

// CHECK-LABEL: dg.kernel @free
// CHECK: dg.chain over @S block {{[0-9]+}} threads {{128|256}} ->
dg.kernel @free(in "x" %x: !n, out "y" %y: !n) {
  %out = dg.chain over @S -> !n {
    %0 = dg.map(%x) {storage = [#dg.storage<param 1>]} : (!n) -> !n {
      ^bb0(%a: f64): %r = math.exp %a : f64  dg.yield %r : f64
    }
    dg.yield %0 : !n
  }
  dg.yield %out : !n
}

// Threads come in whole warps.
// CHECK-LABEL: dg.kernel @as_asked
// CHECK: dg.chain over @S block 3 threads 64 ->
dg.kernel @as_asked(in "x" %x: !n, out "y" %y: !n) {
  %out = dg.chain over @S -> !n {
    %0 = dg.map(%x) {storage = [#dg.storage<param 1>]} : (!n) -> !n {
      ^bb0(%a: f64): %r = math.exp %a : f64  dg.yield %r : f64
    }
    dg.yield %0 : !n
  }
  dg.yield %out : !n
}
dg.hint @as_asked block = 3
dg.hint @as_asked threads_per_element = 16

// The host's work is no launch.
// CHECK-LABEL: dg.kernel @on_the_host
// CHECK: dg.chain -> !dg.field<uniform> {
dg.kernel @on_the_host(in "x" %x: !dg.field<uniform>, out "y" %y: !dg.field<uniform>) {
  %out = dg.chain -> !dg.field<uniform> {
    %0 = dg.map(%x) {storage = [#dg.storage<uniform 2>]} : (!dg.field<uniform>) -> !dg.field<uniform> {
      ^bb0(%a: f64): %r = math.exp %a : f64  dg.yield %r : f64
    }
    dg.yield %0 : !dg.field<uniform>
  }
  dg.yield %out : !dg.field<uniform>
}
}
