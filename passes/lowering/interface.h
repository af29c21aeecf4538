// The host side of a module, which is the same for every target: its C functions, its uniform work, and its
// description. A target supplies the sweeps.
#pragma once

#include "lowering/description.h"
#include "lowering/emit.h"

typedef struct {
  const char *name;
  op_list chains;
  int first_chain;
} sweep_function;

typedef struct lowering {
  const char *pass_name;
  // Defines the sweep's function, starting with begin_sweep_function.
  void (*define_sweep)(emitter *host, kernel_description *kernel, const sweep_function *sweep);
} lowering;

// Gives (plan, frame).
value_list begin_sweep_function(emitter *host, const sweep_function *sweep);

// For a module whose storage is assigned. Otherwise reports what must run first.
bool lower_module(MlirOperation module, const lowering *target_part);

// Gives a lowered module its compiled device code, a dg_device_code and what that points to.
void attach_device_code(MlirOperation module, text code);
