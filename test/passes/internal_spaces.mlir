// RUN: dg-opt %s --dg-expand-operators | FileCheck %s
// A pass knows its own spaces by their declarations. It leaves alone one that only has the name that it would choose.
dg.set @Conf
dg.set @Vel
dg.set @Phase = [@Conf, @Vel]
dg.modal @X on @Conf tensor dim 1 order 1
dg.modal @Z on @Phase tensor dim 2 order 1
// CHECK: dg.points @Phase.2 on @Vel count 7{{$}}
dg.points @Phase.2 on @Vel count 7

// CHECK: dg.spread %a {{.*}}-> !dg.field<@[[OWN:.*]]>
// CHECK: dg.spread %b {{.*}}-> !dg.field<@[[OWN]]>
// CHECK: dg.points @[[OWN]] on @Phase count 2 {internal}
dg.kernel @k(in "a" %a: !dg.field<@X>, in "b" %b: !dg.field<@X>, out "f" %f: !dg.field<@Z>, out "g" %g: !dg.field<@Z>) {
  %0 = dg.project %a : !dg.field<@X> -> !dg.field<@Z>
  %1 = dg.project %b : !dg.field<@X> -> !dg.field<@Z>
  dg.yield %0, %1 : !dg.field<@Z>, !dg.field<@Z>
}
