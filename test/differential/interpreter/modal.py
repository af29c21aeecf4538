"""The ops on sets, their products and modal bases. Each matrix is a product of one factor for each axis."""

import itertools
from dataclasses import dataclass

import numpy as np
from numpy.polynomial.legendre import leggauss, legvander

from .bounds import Bounded

MODES = 4  # along one axis, at most


def orthonormal(points):
    return legvander(points, MODES - 1) * np.sqrt(np.arange(MODES) + 0.5)


@dataclass
class Basis:
    """`indices` is [mode][axis] of exponents; or with a Gauss rule of `side` points, [point][axis] of those."""

    indices: np.ndarray
    side: int = 0

    @property
    def dim(self):
        return self.indices.shape[1]

    def along(self, axis, rule):
        """Along one axis: the indices, their functions at the rule's points, and the weights that recover them."""
        points, weights = rule
        if not 0 <= axis < self.dim:
            return np.zeros(len(self.indices), int), np.ones((len(points), 1)), weights[None]
        if self.side:
            return self.indices[:, axis], np.eye(self.side), np.eye(self.side)
        is_determined = np.arange(MODES)[:, None] < len(points)
        return self.indices[:, axis], orthonormal(points), orthonormal(points).T * weights * is_determined


CONSTANT = Basis(np.zeros((1, 0), int))


def in_order(modes):
    return Basis(np.array(sorted(modes, key=lambda mode: (sum(mode), max(mode), mode[::-1]))))


def modal_basis(family, dim, order):
    every = itertools.product(range(order + 1), repeat=dim)
    return in_order(mode for mode in every if family == "tensor" or sum(e for e in mode if e > 1) <= order)


def product_basis(parts):
    return in_order(tuple(np.concatenate(modes)) for modes in itertools.product(*(each.indices for each in parts)))


def quadrature_basis(dim, degree):
    side = degree // 2 + 1
    return Basis(np.array(list(itertools.product(range(side), repeat=dim)))[:, ::-1], side)


def first_axis(part, whole):
    """A leading factor has the first axes, and a trailing one the last. On a grid each set is an axis."""
    if part.sets and hasattr(whole, "axes"):
        return whole.sets.index(part.sets[0])
    return 0 if part.sets[:1] == whole.sets[:1] else whole.basis.dim - part.basis.dim


def conversion(source, target):
    """Evaluates, projects or integrates along each axis, as the two sites have it."""
    whole = max(source, target, key=lambda site: (len(site.sets), site.basis.dim))
    matrix = np.ones((len(target.basis.indices), len(source.basis.indices)))
    for axis in range(whole.basis.dim):
        own = [(site.basis, axis - first_axis(site, whole)) for site in (source, target)]
        rule = leggauss(max(basis.side * (0 <= index < basis.dim) for basis, index in own) or MODES)
        (columns, values, _), (rows, _, weights) = (basis.along(index, rule) for basis, index in own)
        matrix *= (weights @ values)[np.ix_(rows, columns)]
    return matrix


def triple_products(site, weight_site):
    """[mode of the result][mode of the field][mode of the weight]"""
    rule = leggauss(2 * MODES)
    tensor = 1
    for axis in range(site.basis.dim):
        own, values, weights = site.basis.along(axis, rule)
        other, weight_values, _ = weight_site.basis.along(axis - first_axis(weight_site, site), rule)
        tensor = tensor * np.einsum("kq,qj,qi->kji", weights, values, weight_values)[np.ix_(own, own, other)]
    return tensor


def factor_items(factor, product):
    """The factor's item for each of the product's."""
    grid = np.arange(len(factor.by_item)).reshape(
        [count if name in factor.sets else 1 for name, count in product.extents]
    )
    return np.broadcast_to(grid, [count for _, count in product.extents]).ravel()


def spread(source, target, x):
    """As [item of the target][point of the source][component]."""
    return x[source.by_item[factor_items(source, target)]]


def collapse(arithmetic, kind, source, target, x):
    """Combines [item of the source][point][component] over the sets that the target lacks."""
    others = tuple(axis for axis, name in enumerate(source.sets) if name not in target.sets)
    grid = x.each(lambda array: array.reshape(*(count for _, count in source.extents), *array.shape[1:]))
    return flat(arithmetic.reduce(kind, grid, others))


def flat(x):
    return x.each(lambda array: array.reshape(-1, array.shape[-1]))


def multiplier(arithmetic, sources, field, weight):
    """The weak product's matrix, as [item][component][row][column]; and the field, as a column for each."""
    tensor, weight = triple_products(*sources), spread(sources[1], sources[0], weight)
    slack = weight.radius + arithmetic.rounding * abs(weight.value).max(1, keepdims=True)
    matrix = Bounded(
        np.einsum("kji,nic->nckj", tensor, weight.value), np.einsum("kji,nic->nckj", abs(tensor) + 1e-3, slack)
    )
    return matrix, field[sources[0].by_item].each(lambda array: array.transpose(0, 2, 1)[..., None])


def from_columns(arithmetic, value, radius):
    return flat(arithmetic.settled(value, radius).each(lambda array: array[..., 0].transpose(0, 2, 1)))


def weak_product(arithmetic, sources, field, weight):
    matrix, x = multiplier(arithmetic, sources, field, weight)
    radius = abs(matrix.value) @ x.radius + matrix.radius @ (abs(x.value) + x.radius)
    return from_columns(arithmetic, matrix.value @ x.value, radius)


def weak_quotient(arithmetic, sources, field, weight):
    matrix, x = multiplier(arithmetic, sources, field, weight)
    is_regular = abs(np.linalg.det(matrix.value))[..., None, None] > 0
    inverse = np.linalg.inv(np.where(is_regular, matrix.value, np.eye(matrix.value.shape[2])))
    gain, slack = (abs(each).sum(3, keepdims=True).max(2, keepdims=True) for each in (inverse, matrix.radius))
    value = inverse @ x.value
    radius = 2 * gain * (x.radius + slack * abs(value)).max(2, keepdims=True)
    return from_columns(arithmetic, value, np.where(is_regular & (gain * slack < 0.1), radius, np.inf))


def run_modal(arithmetic, op, sources, target, operands):
    name = op.name.removeprefix("dg.")
    if name == "coords":
        points = leggauss(target.basis.side)[0][target.basis.indices]
        return arithmetic.measured(np.tile(points, (len(target.by_item), 1)), 1)
    if name in ("weak_product", "weak_quotient"):
        return (weak_product if name == "weak_product" else weak_quotient)(arithmetic, sources, *operands)
    source, x = sources[0], operands[0]
    if name == "spread":
        return flat(spread(source, target, x))
    if name == "reduce":
        return collapse(
            arithmetic, op.words[0], source, target, arithmetic.reduce(op.words[0], x[source.by_item], 1)[:, None]
        )
    if name == "integral":
        return collapse(
            arithmetic, "sum", source, target, arithmetic.times_matrix(conversion(source, target), x[source.by_item])
        )
    assert name in ("interp", "project")
    return flat(arithmetic.times_matrix(conversion(source, target), spread(source, target, x)))
