// RUN: dg-opt %s --split-input-file --verify-diagnostics | dg-opt --split-input-file | FileCheck %s

// CHECK: dg.set @C.0 axis
// CHECK: dg.modal @Z on @P tensor dim 1 order 1 {times = array<i32: 1, 2, 0>}
dg.set @C.0 axis
dg.set @C = [@C.0]
dg.set @V.0 axis
dg.set @V = [@V.0]
dg.set @P = [@C.0, @V.0]
dg.modal @Z on @P tensor dim 1 order 1 {times = array<i32: 1, 2, 0>}
!h = !dg.field<faces @Z>
!p = !dg.field<@P>
!axis = !dg.field<@P, 7>

// The faces have 3 + 3 + 2 + 2 modes, so the first real of the axis is number 10.
// CHECK: dg.axis 1 : !dg.field<@P, 7>
// CHECK: dg.shift %p up 0 : !dg.field<@P>
// CHECK: dg.shift %p down 1 : !dg.field<@P>
// CHECK: dg.itemwise(%h, {{.*}}) {reads = array<i32: 9, 10, 17, 18>}
dg.kernel @k(in "h" %h: !h, in "p" %p: !p, out "f" %f: !dg.field<@Z>, out "q" %q: !p) {
  %axis = dg.axis 1 : !axis
  %up = dg.shift %p up 0 : !p
  %down = dg.shift %p down 1 : !p
  %0:2 = dg.itemwise(%h, %axis, %up, %down) {reads = array<i32: 9, 10, 17, 18>}
      : (!h, !axis, !p, !p) -> (!dg.field<@Z>, !p) {
  ^bb0(%a: f64, %b: f64, %c: f64, %d: f64):
    dg.yield %a, %b, %c, %d, %a, %b, %c : f64, f64, f64, f64, f64, f64, f64
  }
  dg.yield %0#0, %0#1 : !dg.field<@Z>, !p
}

// -----
dg.set @A axis
dg.set @G = [@A]
// expected-error @below {{cannot be both an axis and a product}}
dg.set @B axis = [@A]

// -----
dg.set @A
// expected-error @below {{expects two factors or more}}
dg.set @B = [@A]

// -----
dg.set @A axis
dg.set @G = [@A]
// expected-error @below {{expects a dimension for each axis of its grid}}
dg.modal @Z on @G tensor dim 2 order 1

// -----
dg.set @S
// expected-error @below {{expects a dim, an order and a family for each later basis}}
dg.modal @Z on @S tensor dim 2 order 1 {times = array<i32: 1, 2>}

// -----
dg.set @S
// expected-error @below {{expects a dim, an order and a family for each later basis}}
dg.modal @Z on @S tensor dim 4 order 1 {times = array<i32: 3, 1, 0>}

// -----
// expected-error @below {{expects its grid to follow its axes}}
dg.set @A axis
dg.set @S
