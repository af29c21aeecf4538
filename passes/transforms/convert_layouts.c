// Puts a conversion between each chain and the plain fields that it reads or writes. Every chain converts for itself,
// a block at a time, so the compiler's form of such a field is only ever in scratch.
#include "analysis/layouts.h"
#include "caller.h"
#include "editing.h"
#include "passes.h"

static void convert_inputs(MlirOperation chain) {
  table converted = {0};
  EACH_IN (op, chain)
    for (int i = 0; kind_of(op) != OP_FROM_PLAIN && i < mlirOperationGetNumOperands(op); i++) {
      const MlirValue input = ir_operand(op, i);
      if (is_inside(chain, ir_definer(input)) || !needs_conversion(input)) continue;
      if (!TABLE_FIND(&converted, input)) {
        const builder at = ir_before(op);
        const MlirValue own = build_conversion(&at, OP_FROM_PLAIN, input);
        set_name(own, name_of(input));
        *TABLE_SLOT(&converted, input) = (void *)own.ptr;
      }
      mlirOperationSetOperand(op, i, (MlirValue){TABLE_FIND(&converted, input)});
    }
}

// Straight after the step that computes it, which is where --dg-form-chains has found it safe to write.
static void convert_outputs(MlirOperation chain) {
  const MlirOperation yield = mlirBlockGetTerminator(ir_body(chain));
  for (int r = 0; r < mlirOperationGetNumOperands(yield); r++) {
    const MlirValue output = ir_operand(yield, r);
    const MlirOperation writer = ir_definer(output);
    if (!is_inside(chain, writer) || kind_of(writer) == OP_TO_PLAIN || !needs_conversion(output)) continue;
    builder at = ir_before(mlirOperationGetNextInBlock(writer));
    at.location = mlirOperationGetLocation(writer);
    const MlirValue plain = build_conversion(&at, OP_TO_PLAIN, output);
    set_name(plain, name_of(output));
    mlirOperationSetOperand(yield, r, plain);
  }
}

static void convert(MlirOperation chain) {
  if (!chain_domain(chain)) return;
  convert_inputs(chain);
  convert_outputs(chain);
}

const pass convert_layouts_pass = {"dg-convert-layouts", "Convert plain fields, a block at a time", .needs = SCHEDULED,
                                   .on = OP_CHAIN, .rewrite = convert};
