"""The ops on grids. Each is a dense matrix, from Gauss rules over the cell and its faces.

Values at the points of a rule stand for the polynomial through them.
"""

import itertools
import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.polynomial import Legendre
from numpy.polynomial.legendre import leggauss

from .bounds import Arithmetic, Bounded, exact, joined
from .modal import MODES, Basis, flat, spread
from .sites import Site


@dataclass
class Axis:
    faces: np.ndarray  # their positions
    is_periodic: bool
    is_even: bool  # libdg is given only the ends

    @property
    def cells(self):
        return len(self.faces) - 1


@dataclass
class Grid:
    axes: dict[str, Axis]  # by the names of their sets


def line_function(basis, index):
    """A mode along one axis, or the polynomial that is 1 at one point of the rule and 0 at the others."""
    if not basis.side:
        return Legendre.basis(index) * math.sqrt(index + 0.5)
    return Legendre.fit(leggauss(basis.side)[0], np.eye(basis.side)[index], basis.side - 1, domain=[-1, 1])


@dataclass
class Patch:
    """A space's functions in the cell, or on the face at one `end` of the axis `normal`."""

    basis: Basis
    normal: int | None = None
    end: int = 0

    @cached_property
    def indices(self):
        every = self.basis.indices
        return every if self.normal is None else every[every[:, self.normal] == 0]

    def functions(self, points, derivative=None):
        """[point][function]"""
        values = np.ones((len(points), len(self.indices)))
        for axis in (axis for axis in range(self.basis.dim) if axis != self.normal):
            lines = [line_function(self.basis, index) for index in range(self.indices[:, axis].max() + 1)]
            lines = [each.deriv() for each in lines] if axis == derivative else lines
            values *= np.column_stack([each(points[:, axis]) for each in lines])[:, self.indices[:, axis]]
        return values

    def rule(self, side):
        """Points and weights over it, which are exact for a mode times a function of a rule with that `side`."""
        lines = [leggauss(max(side, MODES))] * self.basis.dim
        if self.normal is not None:
            lines[self.normal] = [self.end], [1]
        points, weights = (np.array(list(itertools.product(*each))) for each in zip(*lines, strict=True))
        return points, weights.prod(1)

    @cached_property
    def points(self):
        """Of a quadrature."""
        points = leggauss(self.basis.side)[0][self.indices]
        if self.normal is not None:
            points[:, self.normal] = self.end
        return points

    def holding(self, functions, side):
        """The matrix that gives its own values or coefficients, for the columns of `functions` of the points."""
        if self.basis.side:
            return functions(self.points)
        points, weights = self.rule(side)
        return self.functions(points).T * weights @ functions(points)


class GridSite(Site):
    """The cells, or a space with a basis. Its faces go axis by axis, the lower one first."""

    def __init__(self, axes, basis, faces):
        self.axes, self.faces = axes, faces
        sides = [(axis, end) for axis in range(len(axes)) for end in (-1, 1)] if faces else [()]
        self.patches = [Patch(basis, *side) for side in sides]
        self.patch_of_point = np.repeat(range(len(sides)), [len(each.indices) for each in self.patches])
        self.counts = [axis.cells for axis in axes]
        self.cells = np.indices(self.counts).reshape(len(axes), -1).T  # [cell][axis]
        super().__init__(len(self.cells), len(self.patch_of_point))

    @cached_property
    def ends(self):
        """[lower or upper][cell][axis]"""
        return np.array([[axis.faces[self.cells[:, a] + k] for a, axis in enumerate(self.axes)] for k in (0, 1)]).mT

    @property
    def half_widths(self):
        return (self.ends[1] - self.ends[0]) / 2

    @cached_property
    def normals(self):
        """[point of a cell][axis]"""
        return np.array([each.end * np.eye(len(self.axes))[each.normal] for each in self.patches])[self.patch_of_point]

    @cached_property
    def beyond(self):
        """[cell][point][axis]: the cell on the other side, which is outside the grid past an edge."""
        cells = self.cells[:, None] + self.normals.astype(int)
        return np.where([axis.is_periodic for axis in self.axes], cells % self.counts, cells)

    @property
    def edges(self):
        return (self.beyond < 0) | (self.beyond >= self.counts)

    @cached_property
    def opposite(self):
        """Each point's row on the other side of its face; on an edge, its own."""
        faces = range(len(self.patches))
        facing = np.concatenate([np.flatnonzero(self.patch_of_point == face ^ 1) for face in faces])
        cells = np.ravel_multi_index(tuple(np.moveaxis(self.beyond, 2, 0)), self.counts, mode="clip")
        return np.where(self.edges.any(2), self.by_item, self.by_item[cells, facing]).ravel()

    def largest(self, x):
        """At each point, the largest size that is finite in its patch."""
        sizes = np.broadcast_to(np.where(np.isfinite(x.value), abs(x.value), 0), self.size)[self.by_item]
        starts = np.flatnonzero(np.diff(self.patch_of_point, prepend=-1))
        return np.maximum.reduceat(sizes, starts, 1)[:, self.patch_of_point].ravel()


@dataclass
class PatchArithmetic(Arithmetic):
    """For a map whose sums and products may be those of polynomials, each of which has one error for all its points.

    What is multiplied by a zero may be dropped, so NaN may be lost.
    """

    site: GridSite = None

    def apply(self, function, *operands, is_exact=False, is_as_written=False):
        value, radius = super().apply(function, *operands, is_exact=is_exact)
        if function in (np.add, np.subtract, np.multiply):
            a, b = (self.site.largest(x) for x in operands)
            radius = radius + self.rounding * (a * b if function is np.multiply else a + b)
        value, radius = np.broadcast_arrays(value, radius)
        return Bounded(value, np.where(np.isnan(value), np.inf, radius))


def takes_grid_op(name, sources, targets):
    """The rest are as on any product of sets."""
    sites = [each for each in (*sources, *targets) if isinstance(each, GridSite)]
    is_on_faces = any(each.faces for each in sites) and name != "reduce"
    return bool(sites) and (is_on_faces or name in ("axis", "grad", "weak_div"))


class GridOperators:
    """Each public method is the op of that name, as in `Operators`, from which it borrows the arithmetic."""

    def __init__(self, operators):
        self.operators, self.arithmetic = operators, operators.arithmetic

    def run(self, op, sources, target, operands):
        name = op.name.removeprefix("dg.")
        if name in ("axis", "geometry"):
            return getattr(self, name)(op.words[0], target)
        return getattr(self, name)(sources, target, *operands)

    def positions(self, site, values, axis=slice(None)):
        return self.arithmetic.measured(values, np.array([abs(each.faces).max() for each in site.axes])[axis])

    def lengths(self, values):
        """The interpreter's own are differences of positions."""
        return Bounded(values, (self.arithmetic.rounding + 2.0**-42) * values)

    def axis(self, number, site):
        axis = int(number)
        own, (low, high) = site.axes[axis], site.ends[:, :, axis]
        edges = [(site.cells[:, axis] == cell) & (not own.is_periodic) for cell in (0, own.cells - 1)]
        half = (high - low) / 2
        parts = [self.positions(site, low + half, axis), self.lengths(half), self.lengths(1 / half)]
        parts += [self.positions(site, low, axis), self.positions(site, high, axis), *map(exact, edges)]
        return joined(parts, np.column_stack)

    def geometry(self, kind, site):
        if kind == "coords":
            points = np.vstack([each.points for each in site.patches])
            return flat(self.positions(site, site.ends[0][:, None] + (1 + points) * site.half_widths[:, None]))
        if kind == "edges":
            return flat(exact(site.edges))
        normals = np.tile(site.normals, (len(site.cells), 1))
        if kind == "side":
            return exact(normals.sum(1, keepdims=True))
        assert kind == "metric"
        return exact(np.column_stack([normals, np.full(site.size, np.nan)]))  # a program cannot read the area

    def times_matrix(self, matrix, site, x, patch=None):
        rows = site.by_item if patch is None else site.by_item[:, site.patch_of_point == patch]
        return self.arithmetic.times_matrix(matrix, x[rows])

    def over_half_width(self, site, axis, x):
        """x is [cell][point][component]."""
        return self.operators.times(x, self.lengths(1 / site.half_widths[:, axis, None, None]))

    def interp(self, sources, target, x):
        """Or projects. The source may be on a factor."""
        source, parts = sources[0], []
        first = target.sets.index(source.sets[0])
        for face, onto in enumerate(target.patches):
            own = source.patches[face * source.faces]
            matrix = onto.holding(lambda points, own=own: own.functions(points[:, first:]), own.basis.side)
            given = spread(source, target, x)[:, source.patch_of_point == face * source.faces]
            parts.append(self.arithmetic.times_matrix(matrix, given))
        return flat(joined(parts, np.hstack))

    project = interp

    def neighbor(self, sources, target, f):
        return f[target.opposite]

    def conservative(self, sources, target, f):
        return f

    def integral(self, sources, target, f):
        source, parts = sources[0], []
        for face, patch in enumerate(source.patches):
            points, weights = patch.rule(patch.basis.side)
            areas = np.delete(source.half_widths, patch.normal, 1).prod(1)[:, None, None]
            part = self.times_matrix((weights @ patch.functions(points))[None], source, f, face)
            parts.append(self.operators.times(part, self.lengths(areas)))
        return flat(self.operators.total(parts))

    def lifted(self, source, target, f, face):
        patch, modes = source.patches[face], target.patches[0]
        points, weights = patch.rule(patch.basis.side)
        matrix = modes.functions(points).T * weights @ patch.functions(points)
        return self.over_half_width(target, patch.normal, self.times_matrix(matrix, source, f, face))

    def lift(self, sources, target, f):
        f = self.operators.from_either_side(sources[0], f)
        return flat(
            self.operators.total([self.lifted(sources[0], target, f, face) for face in range(len(sources[0].patches))])
        )

    def weak_div(self, sources, target, flux):
        (given,), (modes,), dim = sources[0].patches, target.patches, len(target.axes)
        points, weights = given.rule(given.basis.side)
        parts = []
        for axis in range(dim):
            matrix = modes.functions(points, axis).T * weights @ given.functions(points)
            parts.append(self.over_half_width(target, axis, self.times_matrix(matrix, sources[0], flux[:, axis::dim])))
        return flat(self.operators.total(parts))

    def grad(self, sources, target, u, common=None):
        """In the strong form: the derivative, and the lift of what the common values add to the trace."""
        (own,), along = target.patches, []
        for axis in range(len(target.axes)):
            matrix = own.holding(lambda points, axis=axis: own.functions(points, axis), own.basis.side)
            parts = [self.over_half_width(target, axis, self.times_matrix(matrix, target, u))]
            for face in (2 * axis, 2 * axis + 1) if common is not None else ():
                patch = sources[1].patches[face]
                points, weights = patch.rule(0)
                inside = self.times_matrix(own.functions(points).T * weights @ own.functions(points), target, u)
                parts.append(self.operators.times(self.over_half_width(target, axis, inside), exact(-patch.end)))
                parts.append(self.operators.times(self.lifted(sources[1], target, common, face), exact(patch.end)))
            along.append(self.operators.total(parts))
        return joined(along, lambda arrays: np.stack(arrays, 3).reshape(target.size, -1))
