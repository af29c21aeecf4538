dg.set @Conf
dg.set @Vel
dg.set @Phase = [@Conf, @Vel]
dg.modal @X on @Conf tensor dim 1 order 1
dg.modal @Z on @Phase tensor dim 2 order 1
dg.quadrature @Q of @Z degree 3
dg.points @N on @Conf count 3
dg.matrix @I [#dg.kron<point at(0, 0), [3]>]
!x = !dg.field<@X>
!z = !dg.field<@Z>
!n = !dg.field<@N>
!p = !dg.field<@Phase>
dg.kernel @k(in "a" %a: !x, in "f" %f: !z, in "n" %n: !n, in "p" %p: !p) {
