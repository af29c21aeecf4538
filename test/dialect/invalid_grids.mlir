// What the verifiers refuse of the ops on grids, in the kernel of Inputs/grids.mlir.
// RUN: awk -f %S/Inputs/wrap.awk %S/Inputs/grids.mlir %s > %t.mlir
// RUN: dg-opt %t.mlir --split-input-file --verify-diagnostics -o /dev/null
// RUN: test $(grep -c '@below' %t.mlir) = $(grep -c '^// e.*@below' %s)

// expected-error @below {{a field per cell of a grid that has that axis}}
%0 = dg.axis 2 : !dg.field<@P, 7>

// expected-error @below {{a field per cell of a grid that has that axis}}
%0 = dg.axis 0 : !dg.field<@P, 3>

// expected-error @below {{a field per cell of a grid that has that axis}}
%0 = dg.axis 0 : !dg.field<@T, 7>

// expected-error @below {{a field per cell of a grid that has that axis}}
%0 = dg.axis 0 : !dg.field<uniform, 7>

// expected-error @below {{a field per cell of a grid that has that axis}}
%0 = dg.shift %p up 2 : !p

// expected-error @below {{a field per cell of a grid that has that axis}}
%0 = dg.shift %f up 0 : !z

// expected-error @below {{a field per cell of a grid that has that axis}}
%0 = dg.shift %t down 0 : !t

// expected-error @below {{attribute 'way' failed to satisfy constraint}}
%0 = dg.shift %p left 0 : !p

%0 = dg.shift %p up 0 : !p
// expected-error @below {{reads a view}}
%1 = dg.shift %0 up 1 : !p

dg.chain over @P {
%0 = dg.itemwise(%p) : (!p) -> !p { ^bb0(%u: f64): dg.yield %u : f64 }
// expected-error @below {{reads across faces what its own chain computes}}
%1 = dg.shift %0 up 0 : !p
dg.yield }

// expected-error @below {{a result}}
dg.itemwise() : () -> () { dg.yield }

// expected-error @below {{fields on one set}}
%0 = dg.itemwise(%a) : (!x) -> !p { ^bb0(%u: f64, %v: f64): dg.yield %u : f64 }

// expected-error @below {{fields on one set}}
%0:2 = dg.itemwise(%p) : (!p) -> (!p, !t) { ^bb0(%u: f64): dg.yield %u, %u : f64, f64 }

// expected-error @below {{fields on one set}}
%0 = dg.itemwise(%p) : (!p) -> !dg.field<uniform> { ^bb0(%u: f64): dg.yield %u : f64 }

// expected-error @below {{an f64 argument for each}}
%0 = dg.itemwise(%f) : (!z) -> !p { ^bb0(%u: f64): dg.yield %u : f64 }

// expected-error @below {{must end by yielding ('f64', 'f64', 'f64', 'f64', 'f64', 'f64')}}
%0 = dg.itemwise(%p) : (!p) -> !z { ^bb0(%u: f64): dg.yield %u : f64 }

// expected-error @below {{to read components of its inputs, in order}}
%0 = dg.itemwise(%h) {reads = array<i32: 10>} : (!h) -> !p { ^bb0(%u: f64): dg.yield %u : f64 }

// expected-error @below {{a component per axis, on the faces of a grid}}
%0 = dg.geometry edges : !h

// expected-error @below {{fields on declared spaces}}
%0 = dg.geometry edges : !dg.field<faces @P, 2>

// expected-error @below {{a field on faces, and a result}}
%0 = dg.lift %h : !h -> !x

// expected-error @below {{a field on faces, and a result}}
%0 = dg.lift %h : !h -> !dg.field<@Q>

// expected-error @below {{a flux at points}}
%0 = dg.weak_div %f : !z -> !z

// expected-error @below {{its like per item}}
%0 = dg.integral %h : !h -> !dg.field<@C>

// expected-error @below {{a field with axes of}}
%0 = dg.interp %f : !z -> !dg.field<faces @X>

// expected-error @below {{modal fields}}
%0 = dg.weak_product %f by %h : (!z, !h) -> !z

// expected-error @below {{what the faces of a grid have}}
%0 = dg.geometry coords : !dg.field<@Q, 2>

// expected-error @below {{what the faces of a grid have}}
%0 = dg.geometry boundary : !h
