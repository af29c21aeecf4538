"""Arithmetic that keeps, with each value, how far from it a correct program may land.

The compiler may contract, and reorder inside a built-in, so no fixed tolerance is both tight and safe. An infinite
radius means that nothing is known, as after a comparison that rounding could tip either way.
NaN with radius zero must be NaN.
"""

import itertools
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np


class Bounded(NamedTuple):
    value: np.ndarray
    radius: np.ndarray

    def each(self, function):
        """Indexes, reshapes or otherwise moves the entries."""
        return Bounded(function(self.value), function(self.radius))

    def __getitem__(self, index):
        return Bounded(self.value[index], self.radius[index])


def exact(value):
    value = np.asarray(value, float)
    return Bounded(value, np.zeros(value.shape))


def joined(parts, join):
    return Bounded(join([part.value for part in parts]), join([part.radius for part in parts]))


@dataclass
class Arithmetic:
    dtype: type
    may_trap: bool = False  # whether anything so far may have been invalid, divided by zero or overflowed
    parameters: np.ndarray | None = None  # the uniform ones of the call, in a row

    @property
    def rounding(self):
        """For one operation, with room for the math library; in f64, also for the matrices' own errors."""
        return 2.0**-21 if self.dtype == np.float32 else 2.0**-44

    def constant(self, value):
        value = np.float64(value)
        if not np.isfinite(value):
            self.may_trap = True
            return exact(value)
        return self.settled(value, abs(value - np.float64(self.dtype(value))))

    def settled(self, value, radius):
        """Gives up on what is near the ends of the precision's range, where the order of operations matters."""
        limits = np.finfo(self.dtype)
        is_tame = abs(value) + radius < float(limits.max) ** 0.5
        self.may_trap |= not np.all(is_tame)
        return Bounded(value, np.where(is_tame, radius + (radius > 0) * float(limits.tiny) ** 0.5, np.inf))

    def measured(self, value, size):
        """A value that is correct to rounding, relative to `size`."""
        return Bounded(value, np.broadcast_to(self.rounding * size, value.shape))

    def apply(self, function, *operands, is_exact=False, is_as_written=False):
        """For a function that is monotonic over any short distance. A sum as written may not be regrouped."""
        value = np.asarray(function(*(x.value for x in operands)), float)
        radius, is_nan = np.zeros(value.shape), np.isnan(value)
        for corner in itertools.product(*((x.value - x.radius, x.value + x.radius) for x in operands)):
            moved = function(*corner)
            radius = np.maximum(radius, np.where(moved == value, 0, abs(moved - value)))
            is_nan &= np.isnan(moved)
        if is_exact:
            radius = np.where(np.isnan(radius), np.inf, radius)
        else:
            may_regroup = function in (np.add, np.subtract) and not is_as_written
            size = sum(abs(x.value) for x in operands) if may_regroup else abs(value)
            radius = self.settled(value, radius + self.rounding * size).radius
        is_known = np.isfinite(sum(x.radius for x in operands))
        return Bounded(value, np.where(is_known, np.where(is_nan, 0, radius), np.inf))

    def apply_locally(self, function, *operands):
        """For a function with poles, folds or jumps, which the ends of a long interval would not show."""
        result = self.apply(function, *operands)
        is_short = True
        for x in operands:
            is_short = is_short & ~(x.radius > np.minimum(abs(x.value) / 2, 1e-2))
        self.may_trap |= not np.all(is_short)
        return Bounded(result.value, np.where(is_short, result.radius, np.inf))

    def divide(self, a, b):
        quotient = self.apply(np.divide, a, b)
        spans_zero = b.radius >= abs(b.value)
        self.may_trap |= bool(np.any(spans_zero))
        return Bounded(quotient.value, np.where(spans_zero, np.inf, quotient.radius))

    def compare(self, function, a, b):
        gap, reach = abs(a.value - b.value), a.radius + b.radius
        is_open = np.isinf(reach) | ((reach > 0) & (gap <= reach) & (a is not b))
        return Bounded(function(a.value, b.value).astype(float), np.where(is_open, np.inf, 0))

    def select(self, condition, a, b):
        value, radius = (np.where(condition.value != 0, *pair) for pair in zip(a, b, strict=True))
        either = abs(a.value - b.value) + a.radius + b.radius
        return Bounded(value, np.where(condition.radius == 0, radius, np.where(np.isnan(either), np.inf, either)))

    def times_matrix(self, matrix, x):
        """x is [item][point][component]. Which zeros of a matrix are skipped is open, so NaN spreads as unknown."""
        size = abs(matrix).max(initial=0) * abs(x.value).sum(1, keepdims=True) / max(x.value.shape[1], 1) ** 0.5
        return self.settled(
            matrix @ x.value, abs(matrix) @ (x.radius + self.rounding * abs(x.value)) + self.rounding * size / 4
        )

    def reduce(self, kind, x, axis):
        if kind == "sum":
            value = x.value.sum(axis)
            radius = self.settled(value, (x.radius + self.rounding * abs(x.value)).sum(axis)).radius
        else:
            value = x.value.min(axis, initial=np.inf) if kind == "min" else x.value.max(axis, initial=-np.inf)
            radius = x.radius.max(axis, initial=0)
        return Bounded(value, np.where((np.isnan(x.value) & (x.radius == 0)).any(axis), 0, radius))
