// Each nest's title says what it does. Those that are not checked for a barrier must have none.
// RUN: dg-opt %s --dg-place-barriers | FileCheck %s --implicit-check-not=gpu.barrier
// RUN: dg-opt %s --dg-place-barriers --dg-place-barriers | FileCheck %s --implicit-check-not=gpu.barrier
// RUN: sed 's/"sm_90"/""/' %s | not dg-opt --dg-place-barriers 2>&1 | grep 'planned for a CPU'
!n = !dg.field<@N>
!c = !dg.field<@C>
!s = !dg.field<@S>
!u = !dg.field<uniform>
module attributes {dg.target = {gpu = "sm_90"}} {
dg.set @S
dg.points @N on @S count 4
dg.points @C on @S count 4 levels

// CHECK-LABEL: @scratch
dg.kernel @scratch(in "x" %x: !n) {
  dg.chain over @S block 32 threads 64 {
    %own = dg.buffer {storage = [#dg.storage<scratch 0>]} -> !n
    %apart = dg.buffer {storage = [#dg.storage<scratch 4>]} -> !n
    %astride = dg.buffer {storage = [#dg.storage<scratch 2>]} -> !n
    dg.loops point {
      dg.nest "writes its own point" {
        dg.forall 4 over !n { ^bb0(%p: index):
          %a = dg.load %x[%p + 0] [0] : !n
          dg.store %a in %own[%p + 0] [0] : !n
        }
      }
      dg.nest "reads its own point" {
        dg.forall 4 over !n { ^bb0(%p: index):
          %a = dg.load %own[%p + 0] [0] : !n
        }
      }
      // CHECK: "reads another point"
      // CHECK-NEXT: gpu.barrier
      dg.nest "reads another point" {
        dg.forall 4 over !n { ^bb0(%p: index):
          %a = dg.load %own[3] [0] : !n
        }
      }
      dg.nest "reads it again, and writes elsewhere" {
        dg.forall 4 over !n { ^bb0(%p: index):
          %a = dg.load %own[3] [0] : !n
          dg.store %a in %apart[%p + 0] [0] : !n
        }
      }
      // CHECK: "overwrites what others read"
      // CHECK-NEXT: gpu.barrier
      dg.nest "overwrites what others read" {
        dg.forall 4 over !n { ^bb0(%p: index):
          %a = dg.load %x[%p + 0] [0] : !n
          dg.store %a in %own[%p + 0] [0] : !n
        }
      }
      // CHECK: "writes over half of that"
      // CHECK-NEXT: gpu.barrier
      dg.nest "writes over half of that" {
        dg.forall 4 over !n { ^bb0(%p: index):
          %a = dg.load %x[%p + 0] [0] : !n
          dg.store %a in %astride[%p + 0] [0] : !n
        }
      }
    }
    dg.yield
  }
  dg.yield
}

// CHECK-LABEL: @work_space
dg.kernel @work_space(in "x" %x: !n) {
  dg.chain over @S block 32 threads 64 {
    %work = dg.buffer {points = 4, storage = [#dg.storage<work 0>]} -> !s
    %next = dg.buffer {points = 4, storage = [#dg.storage<work 0>]} -> !s
    dg.loops point {
      dg.nest "fills it" {
        dg.forall 4 { ^bb0(%p: index):
          %a = dg.load %x[%p + 0] [0] : !n
          dg.store %a in %work[%p + 0] [0] : !s
        }
      }
      // CHECK: "reads it"
      // CHECK-NEXT: gpu.barrier
      dg.nest "reads it" {
        dg.forall 4 over !n { ^bb0(%p: index):
          %a = dg.load %work[%p + 0] [0] : !s
        }
      }
      // CHECK: "fills the next step's"
      // CHECK-NEXT: gpu.barrier
      dg.nest "fills the next step's" {
        dg.forall 1 { ^bb0(%p: index):
          %a = dg.load %x[%p + 0] [0] : !n
          dg.store %a in %next[%p + 0] [0] : !s
        }
      }
    }
    dg.yield
  }
  dg.yield
}

// CHECK-LABEL: @argument
dg.kernel @argument(in "x" %x: !n) {
  dg.chain over @S block 32 threads 64 {
    %own = dg.buffer {storage = [#dg.storage<param 0>]} -> !n
    dg.loops point {
      dg.nest "reads another point" {
        dg.forall 4 over !n { ^bb0(%p: index):
          %a = dg.load %x[3] [0] : !n
        }
      }
      // CHECK: "updates in place"
      // CHECK-NEXT: gpu.barrier
      dg.nest "updates in place" {
        dg.forall 4 over !n { ^bb0(%p: index):
          %a = dg.load %x[%p + 0] [0] : !n
          dg.store %a in %own[%p + 0] [0] : !n
        }
      }
    }
    dg.yield
  }
  dg.yield
}

// CHECK-LABEL: @columns
dg.kernel @columns(in "x" %x: !c) {
  dg.chain over @S block 32 threads 64 {
    %column = dg.buffer {storage = [#dg.storage<scratch 0>]} -> !c
    %item = dg.buffer {storage = [#dg.storage<scratch 4>]} -> !s
    dg.loops point {
      dg.nest "writes a level of its column" {
        dg.forall 1 { ^bb0(%p: index):
          %a = dg.load %x[0] [0] : !c
          dg.store %a in %column[1] [0] : !c
        }
      }
      dg.nest "reads a level of its column" {
        dg.forall 1 { ^bb0(%p: index):
          %a = dg.load %column[1] [0] : !c
          dg.store %a in %item[0] [0] : !s
        }
      }
      dg.nest "reads its item" {
        dg.forall 1 over !s { ^bb0(%p: index):
          %a = dg.load %item[%p + 0] [0] : !s
        }
      }
      // CHECK: "shares out the levels"
      // CHECK-NEXT: gpu.barrier
      dg.nest "shares out the levels" {
        dg.forall 4 over !c { ^bb0(%p: index):
          %a = dg.load %column[%p + 0] [0] : !c
        }
      }
    }
    dg.yield
  }
  dg.yield
}

// CHECK-LABEL: @folds
dg.kernel @folds(in "x" %x: !n) {
  dg.chain over @S block 32 threads 64 {
    %own = dg.buffer {storage = [#dg.storage<scratch 0>]} -> !n
    %item = dg.buffer {storage = [#dg.storage<scratch 4>]} -> !s
    %total = dg.buffer {storage = [#dg.storage<uniform 0>]} -> !u
    dg.loops point {
      dg.nest "writes its own point" {
        dg.forall 4 over !n { ^bb0(%p: index):
          %a = dg.load %x[%p + 0] [0] : !n
          dg.store %a in %own[%p + 0] [0] : !n
        }
      }
      dg.nest "folds all, each thread from its own points" {
        dg.fold sum over !n into %total : !u { ^bb0(%p: index, %k: index):
          %a = dg.load %own[%p + 0] [%k + 0] : !n
          dg.yield %a : f64
        }
      }
      dg.nest "reads another point, after the barriers of that fold" {
        dg.forall 4 over !n { ^bb0(%p: index):
          %a = dg.load %own[3] [0] : !n
        }
      }
      // CHECK: "overwrites what others read"
      // CHECK-NEXT: gpu.barrier
      dg.nest "overwrites what others read" {
        dg.forall 4 over !n { ^bb0(%p: index):
          %a = dg.load %x[%p + 0] [0] : !n
          dg.store %a in %own[%p + 0] [0] : !n
        }
      }
      // CHECK: "folds each item, in teams"
      // CHECK-NEXT: gpu.barrier
      dg.nest "folds each item, in teams" {
        dg.fold sum over !n into %item : !s { ^bb0(%p: index, %k: index):
          %a = dg.load %own[%p + 0] [%k + 0] : !n
          dg.yield %a : f64
        }
      }
      // CHECK: "reads what a team wrote"
      // CHECK-NEXT: gpu.barrier
      dg.nest "reads what a team wrote" {
        dg.forall 1 over !s { ^bb0(%p: index):
          %a = dg.load %item[%p + 0] [0] : !s
        }
      }
    }
    dg.yield
  }
  dg.yield
}

// CHECK-LABEL: @conversion
dg.kernel @conversion(in "x" %x: !n) {
  dg.chain over @S block 32 threads 64 {
    %own = dg.buffer {storage = [#dg.storage<scratch 0>]} -> !n
    dg.loops point {
      dg.nest "goes in the caller's order" {
        dg.convert %own from %x : !n
      }
      // CHECK: "reads its own point"
      // CHECK-NEXT: gpu.barrier
      dg.nest "reads its own point" {
        dg.forall 4 over !n { ^bb0(%p: index):
          %a = dg.load %own[%p + 0] [0] : !n
        }
      }
    }
    dg.yield
  }
  dg.yield
}
}
