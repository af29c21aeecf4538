// The loop over the levels of a column.
#ifndef DG_COLUMN_OPS_TD
#define DG_COLUMN_OPS_TD

def Dg_RecurrenceOp : Dg_Op<"recurrence", [Pure, Dg_AmongSteps, NoTerminator, SingleBlock, NoRegionArguments]> {
  let summary = "a loop over levels, in each column";
  let description = [{
    Each result begins as the input that `starts` names for it, or as zeros for -1. The body then runs `turns` times.
    In a turn every `dg.tap` reads its level, and only then does every `dg.put` write one. A level is
    `first + turn * step`. Fields are on levels or, as if they had one level, per item. An input may also be uniform,
    and then the level is added to the component.

    This is a running sum over 10 levels:

        %sum = dg.recurrence 9 turns (%f) starts [0] : (!dg.field<@C>) -> !dg.field<@C> {
          %below = dg.tap result 0[0] at 0 by 1
          %own = dg.tap input 0[0] at 1 by 1
          %0 = arith.addf %below, %own : f64
          dg.put %0 in 0[0] at 1 by 1
        }
  }];
  let arguments = Dg_WithNotes<(ins Variadic<Dg_Field>:$inputs, ConfinedAttr<I64Attr, [IntPositive, IntMaxValue<1048576>]>:$turns,
                                    DenseI32ArrayAttr:$starts)>.all;
  let results = (outs Variadic<Dg_Field>:$outputs);
  let regions = (region SizedRegion<1>:$turn);
  let assemblyFormat = [{
    $turns `turns` ` ` `(` $inputs `)` `starts` $starts attr-dict `:` functional-type($inputs, $outputs) $turn
  }];
  let hasRegionVerifier = 1;
}

class Dg_TurnOp<string mnemonic> : Dg_Op<mnemonic, [HasParent<"RecurrenceOp">]>;

def Dg_TapOp : Dg_TurnOp<"tap"> {
  let summary = "a component of an input or result at one level; if `carried`, from registers that an earlier turn set";
  let arguments = (ins Dg_Word<["input", "result"]>:$source, I64Attr:$index, I64Attr:$component, I64Attr:$first,
                       I64Attr:$step, UnitAttr:$carried);
  let results = (outs F64:$value);
  let assemblyFormat = [{
    custom<Word>($source) $index `[` $component `]` `at` $first `by` $step (`carried` $carried^)? attr-dict
  }];
}

def Dg_LookupOp : Dg_TurnOp<"lookup"> {
  let summary = "a constant for each turn";
  let arguments = (ins DenseF64ArrayAttr:$values);
  let results = (outs F64:$value);
  let assemblyFormat = "qualified($values) attr-dict"; // the short form would round them;
}

def Dg_PutOp : Dg_TurnOp<"put"> {
  let summary = "writes a component of a result at one level, which no other put of the same turn may write";
  let arguments = (ins F64:$value, I64Attr:$index, I64Attr:$component, I64Attr:$first, I64Attr:$step);
  let assemblyFormat = "$value `in` $index `[` $component `]` `at` $first `by` $step attr-dict";
}

#endif
