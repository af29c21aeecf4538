// RUN: dg-opt %s --dg-call-gemm | FileCheck %s --implicit-check-not=dg.call --implicit-check-not=dg.operator
dg.set @S
dg.points @N on @S count 2
dg.matrix @A [#dg.kron<point at(0, 0), [dense<[[1.0, 2.0], [3.0, 4.0]]> : tensor<2x2xf64>]>]
!n = !dg.field<@N>

// CHECK: dg.extern @[[GEMM:[^ ]*]] {{.*}}gemm = dense<{{\[}}[1.0{{.*}}, 2.0{{.*}}], [3.0{{.*}}, 4.0{{.*}}]]>
// CHECK: dg.kernel @asked
// CHECK-NEXT: %[[Y:.*]]:2 = dg.call @[[GEMM]](%x)
// CHECK-NEXT: dg.yield %[[Y]]#0
dg.kernel @asked(in "x" %x: !n, out "y" %y: !n) {
  %0 = dg.operator "turn" [@A](%x) : (!n) -> !n
  dg.yield %0 : !n
}
dg.hint @asked gemm "turn"

// CHECK-LABEL: dg.kernel @not_asked
// CHECK-NEXT: dg.operator
dg.kernel @not_asked(in "x" %x: !n, out "y" %y: !n) {
  %0 = dg.operator "turn" [@A](%x) : (!n) -> !n
  dg.yield %0 : !n
}
