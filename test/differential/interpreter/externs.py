"""What every `extern` does, both for the interpreter and for the compiled module."""

import numpy as np

from .bounds import exact, joined
from .syntax import field_types, quoted


class Extern:
    def __init__(self, op):
        types = field_types(op.text)
        self.parameters = list(zip(quoted(op.text)[: len(types)], types, strict=True))  # modes and types

    def results(self, arithmetic, call_number, operands, shapes):
        """Each entry sums entries from far and wide, and counts the kernel's calls so far."""
        inputs = operands[: sum(mode != "out" for mode, _ in self.parameters)]
        results = []
        for offset, shape in enumerate(shapes):
            picks = 7 * np.arange(np.prod(shape)).reshape(shape) + offset
            terms = [x.each(np.ravel)[picks % x.value.size] for x in inputs if x.value.size]
            results.append(arithmetic.reduce("sum", joined([exact(np.full(shape, call_number)), *terms], np.stack), 0))
        return results
