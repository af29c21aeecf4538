// Grids. A grid is a product of sets that are each an `axis`, so a row of it runs along the last axis. Until
// --dg-open-grids, the element operators, dg.neighbor and dg.geometry also serve its modal spaces, their quadratures and
// their faces.
#ifndef DG_GRID_OPS_TD
#define DG_GRID_OPS_TD

def Dg_AxisOp : Dg_FieldOp<"axis"> {
  let summary = "a view: where each cell of a grid lies along one of its axes";
  let description = [{
    Its seven components are the cell's centre, half its width, the reciprocal of that, the positions of its lower and
    upper faces, and for each of those faces 1 if it is an edge and otherwise 0. A periodic axis has no edges.
  }];
  let arguments = Dg_WithNotes<(ins ConfinedAttr<I64Attr, [IntNonNegative]>:$axis)>.all;
  let results = (outs Dg_Field:$result);
  let assemblyFormat = "$axis attr-dict `:` qualified(type($result))";
}

def Dg_ShiftOp : Dg_FieldOp<"shift", [AllTypesMatch<["input", "result"]>]> {
  let summary = "a view: a per-item field in the next cell `up` or `down` an axis; past an edge, in any cell";
  let arguments = Dg_WithNotes<(ins Dg_Field:$input, Dg_Word<["down", "up"]>:$way,
                                    ConfinedAttr<I64Attr, [IntNonNegative]>:$axis)>.all;
  let results = (outs Dg_Field:$result);
  let assemblyFormat = "$input custom<Word>($way) $axis attr-dict `:` qualified(type($input))";
}

def Dg_ItemwiseOp : Dg_FieldOp<"itemwise"> {
  let summary = "one formula for a whole item";
  let description = [{
    It is like a dg.map, but its fields are on any spaces of one set, and its body takes and yields all their reals:
    point after point, and at each point its components. `reads` counts those too.
  }];
  let arguments = Dg_WithNotes<(ins Variadic<Dg_Field>:$inputs, UnitAttr:$streamed,
                                    OptionalAttr<DenseI32ArrayAttr>:$reads)>.all;
  let results = (outs Variadic<Dg_Field>:$outputs);
  let regions = (region SizedRegion<1>:$body);
  let assemblyFormat = "(`streamed` $streamed^)? `(` $inputs `)` attr-dict `:` functional-type($inputs, $outputs) $body";
}

#endif
