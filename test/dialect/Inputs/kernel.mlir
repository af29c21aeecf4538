dg.mesh @M ["quad"]
dg.set @C
dg.nodal @V on @M order 1 gauss
dg.quadrature @Q of @V degree 5
dg.matrix @I [#dg.kron<quad at(0, 0), [2, 2]>]
!v = !dg.field<@V>
!v2 = !dg.field<@V, 2>
!f = !dg.field<faces @V>
!q = !dg.field<@Q>
!c = !dg.field<@C>
!r = !dg.field<uniform>
dg.kernel @k(in "u" %u: !v, in "F" %F: !v2, in "f" %f: !f, in "q" %q: !q, in "c" %c: !c) {
