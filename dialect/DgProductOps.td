// Products of sets, and modal bases: the ops of kinetic codes. dg.interp, dg.project, dg.integral and dg.reduce serve
// them too.
#ifndef DG_PRODUCT_OPS_TD
#define DG_PRODUCT_OPS_TD

def Dg_ModalOp : Dg_Declaration<"modal"> {
  let summary = "an orthonormal Legendre basis in each item of a set; its points are the modes";
  let description = "A product of bases has the later ones in `times`: for each, its dim, its order, and 1 if it is tensor.";
  let arguments = (ins SymbolNameAttr:$sym_name, FlatSymbolRefAttr:$over, Dg_Word<["serendipity", "tensor"]>:$family,
                       ConfinedAttr<I64Attr, [IntPositive, IntMaxValue<6>]>:$dim,
                       ConfinedAttr<I64Attr, [IntPositive, IntMaxValue<3>]>:$order,
                       OptionalAttr<DenseI32ArrayAttr>:$times);
  let assemblyFormat = "$sym_name `on` $over custom<Word>($family) `dim` $dim `order` $order attr-dict";
  let hasVerifier = 1;
}

def Dg_CoordsOp : Dg_FieldOp<"coords"> {
  let summary = "a view: where the points of a quadrature over a modal space are in the reference cell";
  let arguments = Dg_Notes;
  let results = (outs Dg_Field:$result);
  let assemblyFormat = "attr-dict `:` qualified(type($result))";
}

def Dg_SpreadOp : Dg_UnaryOp<"spread", "a view, which any op may read: a factor's field in each item of a product">;

class Dg_WeakOp<string mnemonic, string what> : Dg_FieldOp<mnemonic> {
  let summary = what;
  let description = [{
    The result is on the space of `input`. `weight` is modal too, in the same dimensions or on a factor. An operand has
    the result's components, or one that serves them all.
  }];
  let arguments = Dg_WithNotes<(ins Dg_Field:$input, Dg_Field:$weight)>.all;
  let results = (outs Dg_Field:$result);
  let assemblyFormat = "$input `by` $weight attr-dict `:` functional-type(operands, $result)";
}

def Dg_WeakProductOp : Dg_WeakOp<"weak_product", "the exact L2 projection of a product of modal fields">;
def Dg_WeakQuotientOp : Dg_WeakOp<"weak_quotient", "the field whose weak product with `weight` is `input`">;

def Dg_SolveOp : Dg_SparseMatrixOp<"solve", "the inverse of a square dg.sparse whose entries vary from item to item">;

#endif
