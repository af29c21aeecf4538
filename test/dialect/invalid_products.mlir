// What the verifiers refuse of products, modal spaces and the user's matrices, in the kernel of Inputs/products.mlir.
// RUN: awk -f %S/Inputs/wrap.awk %S/Inputs/products.mlir %s > %t.mlir
// RUN: dg-opt %t.mlir --split-input-file --verify-diagnostics -o /dev/null
// RUN: test $(grep -c '@below' %t.mlir) = $(grep -c '^// e.*@below' %s)

// expected-error @below {{a component per axis}}
%0 = dg.coords : !dg.field<@Q, 3>

// expected-error @below {{a component per axis}}
%0 = dg.coords : !dg.field<@Z, 2>

// expected-error @below {{a field on a factor, and its like on the product}}
%0 = dg.spread %f : !z -> !x

// expected-error @below {{a result like the first}}
%0 = dg.weak_product %a by %a : (!x, !x) -> !z

// expected-error @below {{modal fields}}
%0 = dg.weak_quotient %n by %n : (!n, !n) -> !n

// expected-error @below {{matrices that fit}}
%0 = dg.operator "A" [@I](%a) : (!x) -> !n

// expected-error @below {{compressed rows that fit}}
%0 = dg.sparse %a {starts = array<i32: 0, 1, 2>, columns = array<i32: 0, 2>, values = array<f64: 1.0, 1.0>} : (!x) -> !x

// expected-error @below {{compressed rows that fit}}
%0 = dg.sparse %a {starts = array<i32: 0, 1>, columns = array<i32: 0>, values = array<f64: 1.0>} : (!x) -> !x

// expected-error @below {{the result's domain}}
%0 = dg.sparse %f {starts = array<i32: 0, 1, 2>, columns = array<i32: 0, 1>, values = array<f64: 1.0, 1.0>} : (!z) -> !x

dg.chain over @Phase {
// expected-error @below {{collapses onto a second factor}}
%0 = dg.reduce sum %p : !p -> !dg.field<@Conf>  %1 = dg.reduce sum %p : !p -> !dg.field<@Vel>
dg.yield }

// expected-error @below {{expects parent op to be one of 'dg.chain, dg.phase'}}
%0 = dg.from_plain %n : !n
