"""A space's points on one reference shape, and its operators as dense matrices."""

from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np
from numpy.polynomial.legendre import Legendre, leggauss

from . import tables
from .shapes import SHAPES, lagrange


class Rule(NamedTuple):
    points: np.ndarray
    weights: np.ndarray


class Samples(NamedTuple):
    """Where a field is known, and how that is integrated: `to_rule` carries it to the points of `rule`."""

    points: np.ndarray
    rule: Rule
    to_rule: np.ndarray

    @staticmethod
    def of_rule(rule):
        return Samples(rule.points, rule, np.eye(len(rule.weights)))


def product_points(factors):
    points = np.zeros((1, 0))
    for slow in factors:
        points = np.hstack([np.tile(points, (len(slow), 1)), np.repeat(slow, len(points), 0)])
    return points


def product_rule(factors):
    weights = product_points([rule.weights[:, None] for rule in factors]).prod(1)
    return Rule(product_points([rule.points for rule in factors]), weights)


@cache
def line_rule(family, count):
    if family == "gauss":
        points, weights = leggauss(count)
    else:
        highest = Legendre.basis(count - 1)
        points = np.array([-1, *highest.deriv().roots(), 1], float)
        weights = 2 / (count * (count - 1) * highest(points) ** 2)
    return Rule(points[:, None], weights)


@cache
def exact_rule(shape, degree):
    """Gauss's points on a cube that is collapsed onto the shape."""
    if shape.factors != [shape.name] or shape.dim == 1:
        line = line_rule("gauss", degree // 2 + 1)
        return product_rule([line if name == "line" else exact_rule(SHAPES[name], degree) for name in shape.factors])
    base = SHAPES[{"tri": "line", "tet": "tri", "pyramid": "quad"}[shape.name]]
    points, weights = product_rule([exact_rule(base, degree), line_rule("gauss", degree // 2 + 2)])
    width, apex = (1 - points[:, -1:]) / 2, shape.vertices[-1, :-1]
    return Rule(np.hstack([apex + (points[:, :-1] - apex) * width, points[:, -1:]]), weights * width[:, 0] ** base.dim)


@dataclass(frozen=True)
class Recipe:
    order: int
    family: str
    own_nodes: tuple = ()  # pairs of a shape's name and its rows
    degree: int | None = None  # of a quadrature space

    def nodes(self, name):
        if name == "line":
            return line_rule(self.family, self.order + 1).points
        own = dict(self.own_nodes)
        return np.array(own[name]) if name in own else tables.nodes(name, self.family, self.order)

    def samples(self, shape, has_own_rule):
        if self.degree is not None:
            line = line_rule("gauss", self.degree // 2 + 1)
            rules = [line if name == "line" else Rule(*tables.rule(name, self.degree)) for name in shape.factors]
            return Samples.of_rule(product_rule(rules))
        if has_own_rule or not shape.dim:
            return Samples.of_rule(product_rule([line_rule(self.family, self.order + 1)] * shape.dim))
        return interpolated(shape, self.order, product_points(map(self.nodes, shape.factors)), 2 * self.order)


def interpolated(shape, order, nodes, degree):
    rule = exact_rule(shape, degree)
    return Samples(nodes, rule, lagrange(shape, order, nodes, rule.points))


class Element:
    def __init__(self, shape, recipe):
        self.shape, self.order, self.is_nodal = shape, recipe.order, recipe.degree is None
        self.family = recipe.family
        self.determined_order = recipe.order if self.is_nodal else recipe.degree // 2
        self.volume = recipe.samples(shape, shape.is_tensor)
        self.faces = []
        for face in shape.faces:
            points, rule, to_rule = recipe.samples(shape.shape_of_face(face), shape.is_tensor)
            self.faces.append(
                Samples(shape.on_face(face, points), Rule(shape.on_face(face, rule.points), rule.weights), to_rule)
            )
        self.face_of_point = np.repeat(range(len(self.faces)), [len(face.points) for face in self.faces])
        self.normals = np.array([shape.normal(face) for face in shape.faces])[self.face_of_point]

    def parts(self, faces):
        return self.faces if faces else [self.volume]

    def points(self, faces):
        return np.vstack([part.points for part in self.parts(faces)])

    def weights(self, faces):
        return np.hstack([part.rule.weights @ part.to_rule for part in self.parts(faces)])[None]

    # The rest is for nodal spaces.

    def basis(self, points, axis=None):
        return lagrange(self.shape, self.order, self.volume.points, points, axis)

    def moments(self, samples, axis=None):
        return self.basis(samples.rule.points, axis).T * samples.rule.weights @ samples.to_rule

    def tested(self, parts, axis=None):
        """The inverse mass matrix times the integrals against the basis, or against its derivative."""
        return np.linalg.solve(self.moments(self.volume), np.hstack([self.moments(part, axis) for part in parts]))

    def projection(self, source):
        """The least-squares fit, by the functions of this space that the source's points determine."""
        given = source.volume
        if source.is_nodal:
            given = interpolated(self.shape, source.order, given.points, 2 * source.order)
        fitted = element(self.shape.name, Recipe(min(self.order, source.determined_order), "gauss"))
        tests = fitted.basis(given.rule.points)
        fit = np.linalg.solve(fitted.moments(Samples(given.points, given.rule, tests)), fitted.moments(given))
        return fitted.basis(self.volume.points) @ fit

    @cached_property
    def derivatives(self):
        """Projected, since a pyramid's space does not hold them."""
        points, rule, _ = self.volume
        return [self.tested([Samples(points, rule, self.basis(rule.points, axis))]) for axis in range(self.shape.dim)]


@cache
def element(name, recipe):
    return Element(SHAPES[name], recipe)
