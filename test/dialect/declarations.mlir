// The type, the attributes and the declarations print and parse back, in their own syntax and in the generic one.
// RUN: dg-opt %s | dg-opt | FileCheck %s
// RUN: dg-opt %s --mlir-print-op-generic | dg-opt | FileCheck %s

// CHECK: dg.mesh @Omega ["tri", "quad"] boundaries ["wall", "inflow"]
// CHECK: dg.mesh @"\CE\A9 b" ["tet"]
// CHECK: dg.mesh @Earth surface ["quad"]
// CHECK: dg.set @Cells
dg.mesh @Omega ["tri", "quad"] boundaries ["wall", "inflow"]
dg.mesh @"Ω b" ["tet"]
dg.mesh @Earth surface ["quad"]
dg.set @Cells

// CHECK: dg.nodal @V on @Omega order 2 lobatto
// CHECK: dg.nodal @W on @Omega order 0 gauss {tri = dense<{{.*}}> : tensor<1x2xf64>}
// CHECK: dg.quadrature @Q of @V degree 5
dg.nodal @V on @Omega order 2 lobatto
dg.nodal @W on @Omega order 0 gauss {tri = dense<[[-0.25, -0.5]]> : tensor<1x2xf64>}
dg.quadrature @Q of @V degree 5

// CHECK: dg.matrix @M [#dg.kron<quad at(3, 0), [3, dense<{{.*}}> : tensor<1x2xf64>]>, #dg.kron<tri at(0, 1), [2]>]
dg.matrix @M [#dg.kron<quad at(3, 0), [3, dense<[[1.0, 2.0]]> : tensor<1x2xf64>]>, #dg.kron<tri at(0, 1), [2]>]

// CHECK:      dg.kernel @modes(in "u" %u: !dg.field<@V, 5>, inout "f" %f: !dg.field<faces @Q>,
// CHECK-SAME:   value "dt" %dt: !dg.field<uniform>, in "w" %w: !dg.field<uniform, 3>,
// CHECK-SAME:   in "c" %c: !dg.field<@Cells>, out "d" %d: !dg.field<@Cells>) {
// CHECK-NEXT:   dg.yield %f, %c : !dg.field<faces @Q>, !dg.field<@Cells>
// CHECK-NEXT: } {notes = ["a note"]}
dg.kernel @modes(in "u" %0: !dg.field<@V, 5>, inout "f" %1: !dg.field<faces @Q, 1>, value "dt" %2: !dg.field<uniform>,
                 in "w" %3: !dg.field<uniform, 3>, in "c" %4: !dg.field<@Cells>, out "d" %5: !dg.field<@Cells>) {
  dg.yield %1, %4 : !dg.field<faces @Q>, !dg.field<@Cells>
} {notes = ["a note"]}

// CHECK: dg.kernel @empty() {
// CHECK: dg.kernel @unicode(in "\CF\81" %{{.*}}: !dg.field<@Omega>)
dg.kernel @empty() { dg.yield }
dg.kernel @unicode(in "ρ" %0: !dg.field<@Omega>) { dg.yield }

// CHECK: dg.hint @modes block = 16 {met = true}
// CHECK: dg.hint @modes gradient_fusion = 0
// CHECK: dg.hint @modes threads_per_element = 4
// CHECK: dg.hint @modes store "metrics"
// CHECK: dg.hint @modes recompute "g" {met = false}
dg.hint @modes block = 16 {met = true}
dg.hint @modes gradient_fusion = 0
dg.hint @modes threads_per_element = 4
dg.hint @modes store "metrics"
dg.hint @modes recompute "g" {met = false}

// CHECK:      #dg.storage<param 1>, #dg.storage<scratch 64>, #dg.storage<register 0>,
// CHECK-SAME: #dg.storage<pool 2>, #dg.storage<memory 3>, #dg.storage<uniform 4>
module attributes {dg.places = [#dg.storage<param 1>, #dg.storage<scratch 64>, #dg.storage<register 0>,
                                #dg.storage<pool 2>, #dg.storage<memory 3>, #dg.storage<uniform 4>]} {}
