dg.set @C.0 axis
dg.set @C = [@C.0]
dg.set @V.0 axis
dg.set @V = [@V.0]
dg.set @S
dg.set @P = [@C.0, @V.0]
dg.set @T = [@C.0, @S]
dg.modal @X on @C tensor dim 1 order 1
dg.modal @Z on @P tensor dim 1 order 1 {times = array<i32: 1, 2, 0>}
dg.quadrature @Q of @Z degree 3
!x = !dg.field<@X>
!z = !dg.field<@Z>
!h = !dg.field<faces @Z>
!p = !dg.field<@P>
!t = !dg.field<@T>
dg.kernel @k(in "a" %a: !x, in "f" %f: !z, in "h" %h: !h, in "p" %p: !p, in "t" %t: !t) {
