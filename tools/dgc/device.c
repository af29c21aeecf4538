#include "device.h"

#include <stdlib.h>
#include <string.h>

#include "abi/module.h"
#include "backend.h"
#include "command/fatal.h"
#include "pipeline.h"
#include "toolkit.h"

// The number before `words` in what ptxas -v says of one function, or 0.
static int64_t figure_before(const char *section, const char *end, const char *words) {
  const char *at = strstr(section, words);
  if (!at || (end && at > end)) return 0;
  while (at > section && at[-1] >= '0' && at[-1] <= '9') at--;
  return strtoll(at, NULL, 10);
}

static compiled_launch read_figures(const char *log, lowered_launch lowered, const gpu_model *gpu) {
  static const char heading[] = "Compiling entry function '";
  const char *section = strstr(log, format("%s%s'", heading, lowered.function));
  if (!section) fatal("ptxas said nothing of %s:\n%s", lowered.function, log);
  const char *end = strstr(section + 1, heading);
  compiled_launch launch = {lowered, (int)figure_before(section, end, " registers"),
                            lowered.dynamic_shared_bytes + figure_before(section, end, " bytes smem"),
                            figure_before(section, end, " bytes spill stores") +
                                figure_before(section, end, " bytes spill loads")};
  // What passes between the functions that a long launch has been cut into is as good as spilled.
  if (strstr(log, format("%s_part1", lowered.function)))
    launch.spill_bytes += figure_before(section, end, " bytes stack frame");
  launch.occupancy = occupancy_of(gpu, lowered.threads, launch.registers, launch.shared_bytes);
  return launch;
}

static bool compile_once(MlirOperation module, const options *chosen, device_code *made) {
  *made = (device_code){0};
  const toolkit tools = find_toolkit();
  const launch_list launches = launches_in(device_module_of(module));
  const MlirOperation copy = mlirOperationClone(module);
  const bool succeeded = lower_to_nvvm_dialect(copy, chosen);
  if (succeeded && chosen->emit == EMIT_LLVM)
    made->llvm = generate_device_code(device_module_of(copy), chosen->gpu, tools.libdevice, EMIT_LLVM);
  if (succeeded) made->ptx = generate_device_code(device_module_of(copy), chosen->gpu, tools.libdevice, EMIT_PTX);
  mlirOperationDestroy(copy);
  if (!succeeded) return false;

  text log = {0};
  made->cubin = assemble(&tools, made->ptx, chosen, &log);
  EACH (each, launches) PUSH(made->launches, read_figures(text_string(&log), *each, find_gpu(chosen->gpu)));
  return true;
}

bool compile_for_device(MlirOperation module, const options *chosen, device_code *made) {
  if (!device_module_of(module).ptr) return true;
  if (!compile_once(module, chosen, made)) return false;
  bool has_relented = false;
  EACH (each, made->launches)
    has_relented |= each->spill_bytes && allow_all_registers(device_module_of(module), &each->lowered);
  return !has_relented || compile_once(module, chosen, made);
}

// Aligned for the driver, and ended with a NUL.
static dg_span add_part(text *packed, const char *bytes, size_t count) {
  text_append(packed, (char[16]){0}, -packed->length % 16);
  const dg_span span = {(uint32_t)packed->length, (uint32_t)count};
  text_append(packed, bytes, count);
  text_append(packed, "", 1);
  return span;
}

text pack_device_code(const device_code *code, const char *gpu) {
  dg_device_code parts = {0};
  text packed = {0};
  text_append(&packed, &parts, sizeof parts);
  parts.gpu = add_part(&packed, gpu, strlen(gpu));
  parts.cubin = add_part(&packed, code->cubin.bytes, code->cubin.length);
  parts.ptx = add_part(&packed, code->ptx.bytes, code->ptx.length);
  memcpy(packed.bytes, &parts, sizeof parts);
  return packed;
}
