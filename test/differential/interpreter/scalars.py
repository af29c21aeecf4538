"""The ops of a formula."""

import math

import numpy as np

from .bounds import Arithmetic, Bounded, exact
from .syntax import Op, number, real_array

ROUNDED = {"addf": np.add, "subf": np.subtract, "mulf": np.multiply}
MONOTONIC = {
    **{name: getattr(np, name) for name in ["sqrt", "cbrt", "exp", "exp2", "expm1", "sinh", "tanh"]},
    **{name: getattr(np, name) for name in ["log", "log2", "log10", "log1p"]},
    **{name: getattr(np, "arc" + name[1:]) for name in ["asin", "acos", "atan", "asinh", "acosh", "atanh"]},
    "erf": np.vectorize(math.erf, otypes=[float]),
    "erfc": np.vectorize(math.erfc, otypes=[float]),
}
LOCAL = {
    "sin": np.sin,
    "cos": np.cos,
    "tan": np.tan,
    "cosh": np.cosh,
    "powf": np.power,
    "atan2": np.arctan2,
    "remf": np.fmod,
}
EXACT = {
    "negf": np.negative,
    "absf": np.abs,
    "minimumf": np.minimum,
    "maximumf": np.maximum,
    "floor": np.floor,
    "ceil": np.ceil,
    "trunc": np.trunc,
    "round": lambda x: np.copysign(np.floor(abs(x) + 0.5), x),
    "andi": np.minimum,
    "ori": np.maximum,
    "xori": np.not_equal,
}
LARGE_FOR_LIBMVEC = 1e6  # beyond it, glibc's vector functions may raise exceptions that the scalar ones do not
COMPARISONS = {"olt": np.less, "ole": np.less_equal, "oeq": np.equal, "une": np.not_equal}


def log_mean(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    gap = abs(a - b)
    return np.where(gap == 0, a, gap / np.log1p(gap / np.minimum(a, b)))


def run_log_mean(arithmetic: Arithmetic, a: Bounded, b: Bounded) -> Bounded:
    """It may come from log b - log a, so its error grows with those. Only positive numbers have one."""
    mean = arithmetic.apply(log_mean, a, b)
    logarithms = abs(np.log(a.value - a.radius)) + abs(np.log(b.value - b.radius))
    return arithmetic.settled(mean.value, mean.radius + arithmetic.rounding * (3 + logarithms) * mean.value)


def is_small_whole(x: Bounded) -> bool:
    return bool(np.all((x.radius == 0) & (abs(x.value) < 2**12) & (x.value == np.floor(x.value))))


def run_pick(arithmetic: Arithmetic, op: Op, index: Bounded) -> Bounded:
    count, first, stride = (int(op.words[k]) for k in (2, 4, 6))
    constants = real_array(op.text)
    table = arithmetic.parameters if constants is None else constants
    is_good = (index.value >= 0) & (index.value < count) & (index.value == np.floor(index.value))
    entry = np.where(is_good, table[first + stride * np.where(is_good, index.value, 0).astype(int)], np.nan)
    arithmetic.may_trap |= not np.all(np.isfinite(entry) & (index.radius == 0))
    radius = np.where(np.isfinite(entry), abs(entry - entry.astype(arithmetic.dtype)), 0)
    return Bounded(entry, np.where(index.radius == 0, radius, np.inf))


def run_iterate(arithmetic: Arithmetic, op: Op, operands: list[Bounded]) -> list[Bounded]:
    """Each turn is run only on the points that are still in the loop, so nothing else counts as a possible trap."""
    shape = np.broadcast_shapes(*(x.value.shape for x in operands))
    entered, *values = (x.each(lambda a: np.broadcast_to(a, shape).flatten()) for x in operands)
    is_open, going = entered.radius > 0, np.flatnonzero(entered.value)
    inside = Arithmetic(arithmetic.dtype, parameters=arithmetic.parameters)  # point by point, also on a grid
    for _ in range(int(op.words[0])):
        if not going.size:
            break
        is_last, *later = run_body(inside, op, [x[going] for x in values], going.shape)
        for x, y in zip(values, later, strict=False):
            x.value[going], x.radius[going] = y
        is_open[going] |= is_last.radius > 0
        going = going[is_last.value == 0]
    arithmetic.may_trap |= inside.may_trap or bool(is_open.any())
    results = [Bounded(x.value, np.where(is_open, np.inf, x.radius)) for x in values[: len(op.results)]]
    return [x.each(lambda a: a.reshape(shape)) for x in results]


def run_scalar(arithmetic, op, operands):
    name = op.name.partition(".")[2]
    if name == "constant":
        word = op.words[0]
        return exact(word == "true") if word in ("true", "false") else arithmetic.constant(number(word))
    if name == "cmpf":
        return arithmetic.compare(COMPARISONS[op.words[0].rstrip(",")], *operands)
    if name == "select":
        return arithmetic.select(*operands)
    if name == "divf":
        return arithmetic.divide(*operands)
    if name == "pick":
        return run_pick(arithmetic, op, *operands)
    if name == "log_mean":
        return run_log_mean(arithmetic, *operands)
    if name == "copysign":  # the sign of a zero or of NaN is not promised
        result, sign = arithmetic.apply(np.copysign, *operands, is_exact=True), operands[1]
        return Bounded(result.value, np.where(abs(sign.value) > sign.radius, result.radius, np.inf))
    if name in EXACT:
        return arithmetic.apply(EXACT[name], *operands, is_exact=True)
    if (
        name in ROUNDED and "reassoc" not in op.text and all(is_small_whole(x) for x in operands)
    ):  # as an index or a count is
        return exact(ROUNDED[name](*(x.value for x in operands)))
    if name in ROUNDED:
        return arithmetic.apply(ROUNDED[name], *operands, is_as_written="reassoc" not in op.text)
    if name == "fma":
        return arithmetic.apply(np.add, arithmetic.apply(np.multiply, *operands[:2]), operands[2], is_as_written=True)
    arithmetic.may_trap |= name != "sqrt" and bool(np.any(abs(operands[0].value) > LARGE_FOR_LIBMVEC))
    if name in LOCAL:
        return arithmetic.apply_locally(LOCAL[name], *operands)
    return arithmetic.apply(MONOTONIC[name], *operands)


def run_term(arithmetic: Arithmetic, op: Op, scalars: dict[str, Bounded]) -> None:
    """Adds its results to the scalars."""
    operands = [scalars[name] for name in op.operands]
    results = (
        run_iterate(arithmetic, op, operands) if op.name == "dg.iterate" else [run_scalar(arithmetic, op, operands)]
    )
    scalars.update(zip(op.results, results, strict=True))


def run_body(arithmetic: Arithmetic, op: Op, arguments: list[Bounded], shape: tuple) -> list[Bounded]:
    """What the op's body yields, each of that shape."""
    scalars = dict(zip(op.arguments, arguments, strict=True))
    for scalar in op.body[:-1]:
        run_term(arithmetic, scalar, scalars)
    return [scalars[name].each(lambda x: np.broadcast_to(x, shape)) for name in op.body[-1].operands]
