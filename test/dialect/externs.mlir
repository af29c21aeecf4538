// The caller's functions and arrays print and parse back.
// RUN: dg-opt %s | dg-opt | FileCheck %s

dg.set @S
dg.points @C on @S count 3 levels
// CHECK: dg.extern @f ["in", "out"] ["x", "y"] : [!dg.field<@C>, !dg.field<@C>]
dg.extern @f ["in", "out"] ["x", "y"] : [!dg.field<@C>, !dg.field<@C>]
dg.kernel @k(inout "x" %x: !dg.field<@C>) {
  // CHECK: %[[FIRST:.*]]:2 = dg.call @f
  // CHECK: dg.call @f(%[[FIRST]]#0, %[[FIRST]]#1)
  %0:2 = dg.call @f(%x) : (!dg.field<@C>) -> (!dg.field<@C>, !dg.field<uniform>)
  %1:2 = dg.call @f(%0#0, %0#1) : (!dg.field<@C>, !dg.field<uniform>) -> (!dg.field<@C>, !dg.field<uniform>)
  dg.yield %1#0 : !dg.field<@C>
  // CHECK: plain = ["x"]
} {plain = ["x"]}
