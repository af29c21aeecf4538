// What the verifiers refuse of the caller's functions and arrays.
// RUN: dg-opt %s --split-input-file --verify-diagnostics -o /dev/null

dg.set @S
// expected-error @below {{cannot pass '!dg.field<@S>' as 'inout'}}
dg.extern @f ["inout"] ["x"] : [!dg.field<@S>]

// -----
dg.set @S
dg.extern @f ["out"] ["x"] : [!dg.field<@S>]
dg.kernel @k() {
  // expected-error @below {{a uniform result for its success}}
  %0 = dg.call @f() : () -> !dg.field<@S>
  dg.yield
}

// -----
dg.mesh @M ["tri", "quad"]
// expected-error @below {{expects a plain parameter to be a field on one shape}}
dg.kernel @k(in "x" %x: !dg.field<@M>) { dg.yield } {plain = ["x"]}
