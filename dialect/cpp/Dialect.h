// The C++ classes that TableGen generates for the dialect.
#pragma once

#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/DialectImplementation.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/IR/SymbolTable.h"
#include "mlir/Interfaces/InferTypeOpInterface.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

#include "DgDialect.h.inc"
#define GET_TYPEDEF_CLASSES
#include "DgTypes.h.inc"
#define GET_ATTRDEF_CLASSES
#include "DgAttributes.h.inc"
#define GET_OP_CLASSES
#include "DgOps.h.inc"
