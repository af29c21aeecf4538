#include "compile.h"

#include "analysis/pressure.h"
#include "backend.h"
#include "header.h"
#include "lowering/interface.h"
#include "pipeline.h"
#include "report/report.h"

// The stages of one attempt. Each is a copy, since the report reads the planned module after it has been lowered.
typedef struct {
  MlirOperation planned, lowered;
  device_code device;
} attempt;

static MlirOperation copy_of(MlirOperation module) {
  ir_use_context(ir_context()); // a copy may get the address of one that is gone
  return mlirOperationClone(module);
}

static void discard(attempt *made) {
  if (made->planned.ptr) mlirOperationDestroy(made->planned);
  if (made->lowered.ptr) mlirOperationDestroy(made->lowered);
}

static bool try_compiling(MlirOperation module, const options *chosen, const target *machine, attempt *made) {
  made->planned = copy_of(module);
  set_target(made->planned, machine);
  if (!plan_kernels(made->planned, chosen)) return false;
  const bool needs_device_code = machine->gpu && (chosen->report || chosen->emit >= EMIT_LLVM);
  if (chosen->emit < EMIT_MLIR && !needs_device_code) return true;
  made->lowered = copy_of(made->planned);
  return lower_to_target(made->lowered) &&
         (!needs_device_code || compile_for_device(made->lowered, chosen, &made->device));
}

// The estimate of the worst chain that ptxas has made spill; 0 if none does.
static int registers_of_spilling_chain(const attempt *made) {
  int most = 0;
  const op_list kernels = module_kernels(made->planned);
  EACH (kernel, kernels) {
    const op_list chains = chains_of(*kernel);
    EACH (chain, chains)
      EACH (each, made->device.launches)
        if (each->spill_bytes && is_launch_of(each, *chain))
          most = DG_MAX(most, pressure_of_chain(*chain, target_of(*chain).real_bytes).registers);
  }
  return most;
}

// --dg-split goes by an estimate, which errs high, so ptxas has the last word. It first gets work that may be a little
// too large, and for as long as it spills the pass is run again with fewer registers to spend.
static bool compile_without_spills(MlirOperation module, const options *chosen, target machine, attempt *best) {
  enum { MOST_RETRIES = 4, FEWEST_REGISTERS = 72 };
  if (machine.gpu) machine.registers += machine.registers / 4;
  if (!try_compiling(module, chosen, &machine, best)) return false;
  for (int retry = 0; retry < MOST_RETRIES && spill_bytes_of(&best->device); retry++) {
    machine.registers = DG_MIN(machine.registers, registers_of_spilling_chain(best)) * 3 / 4;
    if (machine.registers < FEWEST_REGISTERS) break;
    attempt next = {0};
    if (try_compiling(module, chosen, &machine, &next) &&
        spill_bytes_of(&next.device) < spill_bytes_of(&best->device)) {
      discard(best);
      *best = next;
    } else {
      discard(&next);
    }
  }
  return true;
}

static bool emit_code(MlirOperation module, const attempt *made, const options *chosen, const processor *cpu,
                      text *code) {
  if (chosen->emit < EMIT_LLVM) {
    const MlirOperation shown = chosen->emit == EMIT_DG        ? module
                                : chosen->emit == EMIT_PLANNED ? made->planned
                                                               : made->lowered;
    text_print(code, "%s", ir_print(shown, chosen->debug_lines));
    return true;
  }
  if (chosen->gpu && (chosen->emit == EMIT_PTX || chosen->emit == EMIT_LLVM)) {
    *code = chosen->emit == EMIT_PTX ? made->device.ptx : made->device.llvm;
    return true;
  }
  const MlirOperation device_module = device_module_of(made->lowered);
  if (device_module.ptr) {
    ir_erase(device_module);
    attach_device_code(made->lowered, pack_device_code(&made->device, chosen->gpu));
  }
  if (!lower_to_llvm_dialect(made->lowered, chosen)) return false;
  *code = generate_code(made->lowered, cpu, chosen->emit);
  return true;
}

bool compile(MlirOperation module, const options *chosen, const processor *cpu, products *made) {
  set_target(module, &cpu->machine);
  if (!mlirOperationVerify(module)) return false;
  made->header = write_header(module, chosen->source.path);
  if (chosen->report) name_by_quoting(module);
  attempt best = {0};
  bool succeeded =
      (chosen->emit == EMIT_DG && !chosen->report) || compile_without_spills(module, chosen, cpu->machine, &best);
  if (succeeded && chosen->report)
    made->report = chosen->report == REPORT_JSON ? report_as_json(best.planned, best.device.launches)
                                                 : report_in_words(module, best.planned, chosen, best.device.launches);
  succeeded = succeeded && emit_code(module, &best, chosen, cpu, &made->code);
  discard(&best);
  return succeeded;
}
