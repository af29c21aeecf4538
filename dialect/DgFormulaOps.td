// What a formula may hold beside arithmetic. Each is a function of its operands, so a pass may move it as it does a sum.
#ifndef DG_FORMULA_OPS_TD
#define DG_FORMULA_OPS_TD

def Dg_IterateOp : Dg_Op<"iterate", [Pure, IsolatedFromAbove]> {
  let summary = "a loop that each point leaves when it is done";
  let description = [{
    The body has an argument for each of the `inputs`. The first of them are carried from turn to turn, one for each
    result. It yields whether this turn is the last, and then their next values. The results are those of the last turn,
    of which there are at most `turns`. Where the loop is not `entered` nothing is computed, and they are the inputs.

    This halves x until it is less than y:

        %small = dg.iterate 100 turns if %entered (%x, %y) -> f64 {
        ^bb0(%0: f64, %1: f64):
          %half = arith.constant 0.5 : f64
          %2 = arith.mulf %half, %0 : f64
          %is_last = arith.cmpf olt, %2, %1 : f64
          dg.yield %is_last, %2 : i1, f64
        }
  }];
  let arguments = (ins I1:$entered, Variadic<F64>:$inputs,
                       ConfinedAttr<I64Attr, [IntPositive, IntMaxValue<2147483647>]>:$turns);
  let results = (outs Variadic<F64>:$outputs);
  let regions = (region SizedRegion<1>:$body);
  let assemblyFormat = "$turns `turns` `if` $entered ` ` `(` $inputs `)` attr-dict `->` type($outputs) $body";
}

def Dg_PickOp : Dg_Op<"pick", [Pure]> {
  let summary = "entry `first + index * stride` of a table; NaN unless the index is a whole number from 0 to `count` - 1";
  let description = [{
    The table is the `values`. Without those it is the kernel's uniform parameters, one after another, as they came in.
  }];
  let arguments = (ins F64:$index, ConfinedAttr<I32Attr, [IntPositive]>:$count,
                       ConfinedAttr<I32Attr, [IntNonNegative]>:$first, I32Attr:$stride,
                       OptionalAttr<DenseF64ArrayAttr>:$values);
  let results = (outs F64:$entry);
  let assemblyFormat = "$index `of` $count `at` $first `by` $stride (`in` qualified($values)^)? attr-dict";
}

#endif
