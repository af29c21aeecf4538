// The host code that calls the caller's own functions, which is the same for every target.
#pragma once

#include "lowering/description.h"
#include "lowering/emit.h"

// NAME_plan_set_context, if there is a function to give the context to.
void emit_context_setter(emitter *e, MlirOperation module);

void emit_extern_call(emitter *e, kernel_description *kernel, MlirOperation call, MlirValue plan, MlirValue frame);

bool makes_calls(MlirOperation kernel);

// Starts a region that is passed over once a function has failed.
void begin_unless_stopped(emitter *e, MlirValue plan);
