"""dg.pairs, by the table in DgPairOps.td: dense matrices between a line's points and its pairs."""

from typing import NamedTuple

import numpy as np

from .bounds import Arithmetic, Bounded, joined
from .element import line_rule
from .scalars import run_body
from .shapes import SHAPES, lagrange
from .sites import MeshSite
from .syntax import Op


class Pairing(NamedTuple):
    first: np.ndarray  # each pair's places along the line
    second: np.ndarray
    directions: np.ndarray  # [pair][point]: the shares of the metric vectors
    weights: np.ndarray  # [point][flux], with the fluxes to the first points before those to the second


def pairing(kind: str, order: int) -> Pairing:
    points, w = line_rule("lobatto", order + 1)
    derivative, unit = lagrange(SHAPES["line"], order, points, points, 0), np.eye(order + 1)
    if kind == "all":
        i, j = np.triu_indices(order + 1, 1)
        directions, to_first, to_second = (unit[i] + unit[j]) / 2, 2 * derivative[i, j], 2 * derivative[j, i]
    else:
        i, j = np.arange(order), np.arange(order) + 1
        directions, to_first, to_second = unit[0] + np.cumsum(w[:, None] * derivative, 0)[i], 1 / w[i], 1 / w[j]
    return Pairing(i, j, directions, np.hstack([unit[:, i] * to_first, unit[:, j] * to_second]))


def in_either_order(a: Bounded, b: Bounded) -> list[Bounded]:
    """Where a pair's two fluxes are equal or opposite, each may have the other's rounding."""
    radius = np.maximum(a.radius, b.radius)
    differ = abs(abs(a.value) - abs(b.value)) > 2 * radius
    return [Bounded(x.value, np.where(differ, x.radius, radius)) for x in (a, b)]


def sums_on_lines(
    arithmetic: Arithmetic, op: Op, rule: Pairing, vectors: Bounded, states: Bounded, given: list[Bounded]
) -> Bounded:
    """The fields and the result are [line][point][component]."""
    inputs = [arithmetic.times_matrix(rule.directions, vectors), states[:, rule.first], states[:, rule.second]]
    inputs += [x[:, rule.first] for x in given]
    scalars = [x[:, :, c] for x in inputs for c in range(x.value.shape[2])]
    columns = run_body(arithmetic, op, scalars, scalars[0].value.shape)
    half = len(columns) // 2
    fluxes = in_either_order(joined(columns[:half], np.dstack), joined(columns[half:], np.dstack))
    return arithmetic.times_matrix(rule.weights, joined(fluxes, np.hstack))


def run_pairs(arithmetic: Arithmetic, op: Op, site: MeshSite, fields: list[Bounded]) -> Bounded:
    """`fields` are its operands, with a row for each point."""
    states, metric, *given = fields
    order, dim, width = site.recipe.order, len(site.mesh.periods), site.coords.shape[1]
    rule, rows = pairing(op.text.partition("(")[0], order), site.by_item.reshape(-1, *[order + 1] * dim)
    shares = []
    for axis in range(dim):
        lines = np.moveaxis(rows, dim - axis, -1).reshape(-1, order + 1)
        vectors = metric[lines, axis * width : (axis + 1) * width]
        sums = sums_on_lines(arithmetic, op, rule, vectors, states[lines], [x[lines] for x in given])
        shares.append(sums.each(np.vstack)[np.argsort(lines.ravel())])
    return arithmetic.reduce("sum", joined(shares, np.stack), 0)
