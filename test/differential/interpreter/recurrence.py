"""dg.recurrence: a loop over the levels of each column."""

import re

import numpy as np

from .bounds import exact
from .scalars import run_term
from .syntax import real_array


def position(op, turn):
    """The field, level and component of a tap or put."""
    index, component, first, step = map(int, re.search(r"(\d+)\[(\d+)\] at (\d+) by (-?\d+)", op.text).groups())
    return index, (slice(None), first + turn * step, component)


def run_recurrence(arithmetic, op, inputs, shapes):
    """Fields are [column][level][component], unless uniform. `shapes` are those of the results."""
    starts = map(int, re.search(r"starts \[(.*?)\]", op.text)[1].split(","))
    results = [
        exact(np.zeros(shape)) if start < 0 else inputs[start].each(np.copy)
        for start, shape in zip(starts, shapes, strict=True)
    ]
    puts = [each for each in op.body if each.name == "dg.put"]
    for turn in range(int(op.words[0])):
        scalars = {}
        for each in op.body:
            if each.name == "dg.tap":
                index, at = position(each, turn)
                field = (inputs if each.words[0] == "input" else results)[index]
                is_uniform = field.value.ndim == 2
                scalars[each.results[0]] = field[(0, at[1] + at[2]) if is_uniform else at].each(np.copy)
            elif each.name == "dg.lookup":
                scalars[each.results[0]] = arithmetic.constant(real_array(each.text)[turn])
            elif each.name != "dg.put":
                run_term(arithmetic, each, scalars)
        for each in puts:
            index, at = position(each, turn)
            results[index].value[at], results[index].radius[at] = scalars[each.operands[0]]
    return results
