// Builders and accessors for the caller's own arrays and functions (DgCallerOps.td).
#pragma once

#include "matrices.h"

// Why a field here cannot be plain, or NULL. A uniform value can be neither plain nor not.
const char *obstacle_to_plain(MlirOperation inside, site at);

// `kind` is OP_FROM_PLAIN or OP_TO_PLAIN.
MlirValue build_conversion(const builder *at, op_kind kind, MlirValue field);

MlirOperation build_extern(const builder *at, const char *name, parameter_list parameters);
parameter_list extern_parameters(MlirOperation function);
op_list module_externs(MlirOperation module); // those that the caller defines

// An extern that is libdg's GEMM, from one scalar field to another. Any other has a matrix without entries.
MlirOperation build_gemm(const builder *at, const char *name, dg_matrix matrix, site from, site onto);
dg_matrix gemm_matrix_of(MlirOperation function);

// `previous` is the kernel's last call, or null.
MlirOperation build_extern_call(const builder *at, MlirOperation function, value_list inputs, MlirOperation previous);
MlirOperation callee_of(MlirOperation call);

// The operand or result that each of the function's parameters is given.
value_list call_arguments(MlirOperation call);
