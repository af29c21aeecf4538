// Where a kernel meets its caller's own arrays and functions.
//
// A field is plain, that is [item][point][component] in the caller's order, if it is the first or last value of a
// `plain` parameter, or an argument or result of a dg.call. Once --dg-convert-layouts has run, only the two
// conversions here touch one in a chain, unless its layout happens to be the compiler's too.
#ifndef DG_CALLER_OPS_TD
#define DG_CALLER_OPS_TD

class Dg_ConversionOp<string mnemonic, string what>
    : Dg_Op<mnemonic, [Pure, ParentOneOf<["ChainOp", "PhaseOp"]>, AllTypesMatch<["input", "result"]>]> {
  let summary = what;
  let arguments = Dg_WithNotes<(ins Dg_Field:$input)>.all;
  let results = (outs Dg_Field:$result);
  let assemblyFormat = "$input attr-dict `:` qualified(type($input))";
  let hasVerifier = 1;
}

def Dg_FromPlainOp : Dg_ConversionOp<"from_plain", "a block of a plain field, in the compiler's layout">;
def Dg_ToPlainOp : Dg_ConversionOp<"to_plain", "its input, as a plain field">;

def Dg_ExternOp : Dg_Declaration<"extern", [DeclareOpInterfaceMethods<SymbolUserOpInterface>]> {
  let summary = "a C function of the caller's; each parameter is `in`, `out` or a real passed by `value`";
  let description = [{
    With `gemm`, it is libdg's own instead: it multiplies each item of a scalar field by that matrix.
  }];
  let arguments = (ins SymbolNameAttr:$sym_name, StrArrayAttr:$modes, StrArrayAttr:$names,
                       TypedArrayAttrBase<TypeAttrOf<Dg_Field>, "fields">:$types, OptionalAttr<F64ElementsAttr>:$gemm);
  let assemblyFormat = "$sym_name $modes $names `:` $types attr-dict";
}

def Dg_CallOp : Dg_Op<"call", [ParentOneOf<["KernelOp", "ChainOp"]>]> {
  let summary = "calls a dg.extern on the host, on whole fields";
  let description = [{
    The results are the function's `out` parameters, and then a uniform that stands for its having succeeded. A kernel's
    next call takes that after its arguments, so whatever keeps values in order keeps the calls in order too.

        %y, %done = dg.call @fft(%x) : (!dg.field<@Grid>) -> (!dg.field<@Modes, 2>, !dg.field<uniform>)
  }];
  let arguments = Dg_WithNotes<(ins FlatSymbolRefAttr:$callee, Variadic<Dg_Field>:$inputs)>.all;
  let results = (outs Variadic<Dg_Field>:$outputs);
  let assemblyFormat = "$callee `(` $inputs `)` attr-dict `:` functional-type($inputs, $outputs)";
  let hasVerifier = 1;
}

#endif
