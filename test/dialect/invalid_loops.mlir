// What the verifiers of groups and loops refuse. Each paragraph is checked alone, as the body of the kernel in
// Inputs/kernel.mlir.
// RUN: awk -f %S/Inputs/wrap.awk %S/Inputs/kernel.mlir %s > %t.mlir
// RUN: dg-opt %t.mlir --split-input-file --verify-diagnostics -o /dev/null
// RUN: test $(grep -c '@below' %t.mlir) = $(grep -c '^// e.*@below' %s)

// expected-error @below {{expects parent op 'dg.chain'}}
dg.phase { dg.yield }

dg.chain over @M { dg.phase {
// expected-error @below {{expects parent op 'dg.chain'}}
dg.planes { dg.yield }
dg.yield } dg.yield }

dg.chain over @M { dg.phase {
// expected-error @below {{is a view, which stays outside a group}}
%0 = dg.neighbor %f : !f
dg.yield } dg.yield }

dg.chain over @M {
// expected-error @below {{yield}}
%0 = dg.planes -> !f { dg.yield %u : !v }
dg.yield }

dg.chain over @C { dg.planes {
// expected-error @below {{is not on its chain's domain}}
%0 = dg.apply [@I](%u) : (!v) -> !v
dg.yield } dg.yield }

dg.chain over @M { %kept = dg.phase -> !r {
// expected-error @below {{is global, so its own chain cannot use its result}}
%0 = dg.reduce max %u : !v -> !r
dg.yield %0 : !r }
%1 = dg.map(%kept) : (!r) -> !v { ^bb0(%a: f64): dg.yield %a : f64 }
dg.yield }

dg.chain over @M { %kept = dg.phase -> !f {
%0 = dg.map(%f) : (!f) -> !f { ^bb0(%a: f64): dg.yield %a : f64 }
dg.yield %0 : !f }
// expected-error @below {{reads across faces what its own chain computes}}
%1 = dg.neighbor %kept : !f
dg.yield }

// expected-error @below {{expects parent op to be one of 'dg.chain, dg.loops'}}
%0 = dg.buffer -> !v

// expected-error @below {{expects parent op 'dg.chain'}}
dg.loops quad { ^bb0: }

dg.chain over @M { dg.loops quad { dg.nest "n" {
// expected-error @below {{attribute 'count' failed to satisfy constraint}}
dg.forall 0 { ^bb0(%p: index): }
} } dg.yield }

dg.chain over @M { dg.loops quad {
// expected-error @below {{expects parent op 'dg.nest'}}
dg.convert %u from %u : !v
} dg.yield }

dg.chain over @M { dg.loops quad { dg.nest "n" {
// expected-error @below {{one of sum, min, max}}
dg.fold mean over !v into %c : !c { ^bb0(%p: index, %k: index): dg.yield }
} } dg.yield }

dg.chain over @M { dg.loops quad { dg.nest "n" {
// expected-error @below {{one of on_boundary, streaming}}
%0 = dg.whether raining
} } dg.yield }

dg.chain over @M { dg.loops quad { dg.nest "n" {
// expected-error @below {{must be 1D tensor of}}
%0 = dg.table dense<1.0> : tensor<2xf32>
} } dg.yield }
