// What the verifiers of the type, the attributes and the declarations refuse.
// RUN: dg-opt %s --split-input-file --verify-diagnostics -o /dev/null

// expected-error @below {{at least one component, not 0}}
!t = !dg.field<@V, 0>

// -----

// expected-error @below {{a uniform value has no faces}}
!t = !dg.field<faces uniform>

// -----

// expected-error @below {{unknown shape "ball"}}
#a = #dg.kron<ball at(0, 0), [2]>

// -----

// expected-error @below {{negative row or column}}
#a = #dg.kron<quad at(-1, 0), [2]>

// -----

// expected-error @below {{one to six factors}}
#a = #dg.kron<quad at(0, 0), []>

// -----

// expected-error @below {{each a positive integer or a dense f64 matrix}}
#a = #dg.kron<quad at(0, 0), [dense<1.0> : tensor<2xf64>]>

// -----

// expected-error @below {{expects param, scratch}}
#a = #dg.storage<disk 0>

// -----

// expected-error @below {{an index from zero}}
#a = #dg.storage<pool -1>

// -----

// expected-error @below {{known shapes of one dimension}}
dg.mesh @M ["quad", "hex"]

// -----

// expected-error @below {{known shapes of one dimension}}
dg.mesh @M []

// -----

// expected-error @below {{known shapes of one dimension}}
dg.mesh @M ["point"]

// -----

// expected-error @below {{expects triangles and quads on a surface}}
dg.mesh @M surface ["hex"]

// -----

dg.set @S
// expected-error @below {{expects a mesh, not @S}}
dg.nodal @V on @S order 1 gauss

// -----

dg.mesh @M ["quad"]
// expected-error @below {{order 1 or more for Lobatto}}
dg.nodal @V on @M order 0 lobatto

// -----

dg.mesh @M ["quad"]
// expected-error @below {{one of gauss, lobatto}}
dg.nodal @V on @M order 1 radau

// -----

dg.mesh @M ["quad"]
// expected-error @below {{a row of 2 coordinates per node}}
dg.nodal @V on @M order 0 gauss {tri = dense<0.0> : tensor<1x3xf64>}

// -----

dg.mesh @M ["quad"]
// expected-error @below {{expects a nodal space or a modal one, not @M}}
dg.quadrature @Q of @M degree 2

// -----

dg.set @S
// expected-error @below {{extents multiply to the count}}
dg.points @N on @S count 27 {axes = array<i32: 3, 3, 4>}

// -----

// Nothing asks about a space before its declaration is known to be sound, whichever comes first.
dg.extern @f ["in"] ["x"] : [!dg.field<@Q>]
dg.kernel @k(in "u" %u: !dg.field<@Q>) { dg.yield }
// expected-error @below {{expects a nodal space or a modal one, not @Q}}
dg.quadrature @Q of @Q degree 2

// -----

// expected-error @below {{expects fields on declared spaces}}
dg.kernel @k(in "u" %u: !dg.field<@V>) { dg.yield }

// -----

// expected-error @below {{expects fields on declared spaces}}
dg.kernel @k(in "u" %u: f64) { dg.yield }

// -----

dg.mesh @M ["quad"]
// expected-error @below {{expects fields on declared spaces}}
dg.kernel @k(in "u" %u: !dg.field<faces @M>) { dg.yield }

// -----

dg.mesh @M ["quad"]
// expected-error @below {{as 'value'}}
dg.kernel @k(value "u" %u: !dg.field<@M>) { dg.yield }

// -----

dg.mesh @M ["quad"]
// expected-error @below {{as 'both'}}
dg.kernel @k(both "u" %u: !dg.field<@M>) { dg.yield }

// -----

dg.mesh @M ["quad"]
// expected-error @below {{reads an `out` parameter}}
dg.kernel @k(out "u" %u: !dg.field<@M>) { dg.yield %u : !dg.field<@M> }

// -----

dg.mesh @M ["quad"]
// expected-error @below {{must end by yielding}}
dg.kernel @k(inout "u" %u: !dg.field<@M>) { dg.yield }

// -----

// expected-error @below {{a mode and a name for each parameter}}
"dg.kernel"() <{sym_name = "k", modes = ["in"], names = []}> ({ dg.yield }) : () -> ()

// -----

dg.kernel @k() {
  // expected-error @below {{cannot stand in a kernel}}
  %0 = arith.constant 1.0 : f64
  dg.yield
}

// -----

dg.mesh @M ["quad"]
// expected-error @below {{expects a kernel, not @M}}
dg.hint @M block = 8

// -----

dg.kernel @k() { dg.yield }
// expected-error @below {{expects a number after block}}
dg.hint @k block "u"

// -----

dg.kernel @k() { dg.yield }
// expected-error @below {{expects a subject after store}}
dg.hint @k store = 1
