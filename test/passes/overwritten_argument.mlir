// Chains written by hand may overwrite an argument too early, as --dg-form-chains never does.
// RUN: dg-opt %s --dg-assign-storage --verify-diagnostics
dg.set @S
!s = !dg.field<@S>

// expected-error @below {{the result for 'x' would overwrite a value that is still needed}}
dg.kernel @k(inout "x" %x: !s, out "y" %y: !s) {
  %0 = dg.chain over @S -> !s {
    %1 = dg.map(%x) : (!s) -> !s { ^bb0(%a: f64): %e = math.exp %a : f64  dg.yield %e : f64 }
    dg.yield %1 : !s
  }
  %2 = dg.chain over @S -> !s {
    %3 = dg.map(%x) : (!s) -> !s { ^bb0(%a: f64): dg.yield %a : f64 }
    dg.yield %3 : !s
  }
  dg.yield %0, %2 : !s, !s
}
