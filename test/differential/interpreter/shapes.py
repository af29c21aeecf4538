"""The reference shapes as Gmsh numbers them, and the functions that a nodal space holds on each."""

import itertools
from dataclasses import dataclass

import numpy as np
from numpy.polynomial.legendre import legvander


@dataclass(frozen=True, eq=False)
class Shape:
    name: str
    vertices: np.ndarray
    faces: list[list[int]]  # each face's vertices, going round it
    midpoints: list[list[int]]  # the further nodes of an element of order 2, each at the mean of these vertices
    factors: list[str]  # the shapes whose product it is, fastest first

    @property
    def dim(self):
        return self.vertices.shape[1]

    @property
    def is_tensor(self):
        return len(self.factors) == self.dim

    def nodes(self, order):
        """Of the geometry."""
        return np.array([*self.vertices, *(self.vertices[of].mean(0) for of in self.midpoints if order == 2)])

    def shape_of_face(self, face):
        return SHAPES[["point", "line", "tri", "quad"][len(face) - 1]]

    def tangents(self, face):
        """[axis of the face][axis of the element]"""
        corners = self.vertices[face]
        return (corners[[1, -1][: self.dim - 1]] - corners[0]) / 2

    def on_face(self, face, points):
        return self.vertices[face[0]] + (points + 1) @ self.tangents(face)

    def normal(self, face):
        """Outward, and scaled by the ratio of the face's area to that of its own reference shape."""
        normal = np.array([np.linalg.det([axis, *self.tangents(face)]) for axis in np.eye(self.dim)])
        return normal * np.sign(normal @ (self.vertices[face[0]] - self.vertices.mean(0)))


def shape(name, vertices, faces, midpoints, factors):
    lists = [[list(map(int, word)) for word in words.split()] for words in (faces, midpoints)]
    return name, Shape(name, np.array(vertices, float), *lists, factors.split())


def extruded(base):
    return [[*vertex, z] for z in (-1, 1) for vertex in base]


TRI, QUAD = [[-1, -1], [1, -1], [-1, 1]], [[-1, -1], [1, -1], [1, 1], [-1, 1]]
HEX_FACES = "0321 0154 0473 1265 2376 4567"
HEX_EDGES = "01 03 04 12 15 23 26 37 45 47 56 67"
SHAPES = dict(
    [
        shape("point", [[]], "", "", ""),
        shape("line", [[-1], [1]], "0 1", "01", "line"),
        shape("tri", TRI, "01 12 20", "01 12 20", "tri"),
        shape("quad", QUAD, "01 12 23 30", "01 12 23 30 0123", "line line"),
        shape("tet", extruded(TRI)[:4], "012 013 023 123", "01 12 20 30 32 31", "tet"),
        shape("hex", extruded(QUAD), HEX_FACES, f"{HEX_EDGES} {HEX_FACES} 01234567", "line line line"),
        shape(
            "prism", extruded(TRI), "012 345 0143 0253 1254", "01 02 03 12 14 25 34 35 45 0143 0253 1254", "tri line"
        ),
        shape(
            "pyramid",
            [*extruded(QUAD)[:4], [0, 0, 1]],
            "0123 014 124 234 304",
            "01 03 04 12 14 23 24 34 0123",
            "pyramid",
        ),
    ]
)  # in the order of dg_shape


def has_degrees(name, order, degrees):
    if name == "pyramid":
        return max(degrees[:2]) + degrees[2] <= order
    return sum(degrees[: {"tri": 2, "prism": 2, "tet": 3}.get(name, 1)]) <= order


def legendre_products(points, degrees):
    """[point][row of degrees]"""
    values = np.ones((len(points), len(degrees)), points.dtype)
    for axis in range(points.shape[1]):
        values *= legvander(points[:, axis], degrees.max())[:, degrees[:, axis]]
    return values


def orthogonal_on_simplex(points, degrees):
    """Dubiner's functions. Products of Legendre's would lose five digits here at order 8."""
    dim = points.shape[1]
    values = np.ones((len(points), len(degrees)), points.dtype)
    for axis in range(dim):
        width = 1 - (points[:, axis + 1 :] + 1).sum(1) / 2
        for column, each in enumerate(degrees):
            values[:, column] *= scaled_jacobi(
                each[axis], 2 * each[:axis].sum() + axis, points[:, axis] + 1 - width, width
            )
    return values


def scaled_jacobi(degree, alpha, x, width):
    """width^degree times the Jacobi polynomial (alpha, 0) at x / width, which needs no division."""
    older, old = np.ones_like(x), ((alpha + 2) * x + alpha * width) / 2
    for n in range(2, degree + 1):
        c = 2 * n + alpha
        of_old = (c - 1) * (c * (c - 2) * x + alpha**2 * width)
        of_older = 2 * (n + alpha - 1) * (n - 1) * c * width**2
        older, old = old, (of_old * old - of_older * older) / (2 * n * (n + alpha) * (c - 2))
    return old if degree else older


def functions(shape, order, points):
    """[point][function] of some basis of the space."""
    every = itertools.product(range(order + 1), repeat=shape.dim)
    degrees = np.array([each for each in every if has_degrees(shape.name, order, each)])
    if shape.name in ("tri", "tet"):
        return orthogonal_on_simplex(points, degrees)
    if shape.name == "prism":
        return orthogonal_on_simplex(points[:, :2], degrees[:, :2]) * legendre_products(points[:, 2:], degrees[:, 2:])
    if shape.name != "pyramid":
        return legendre_products(points, degrees)
    width = (1 - points[:, 2:]) / 2
    at_apex = width.real < 1e-12
    width, across = width + at_apex * (1e-20 - width.real), points[:, :2] - at_apex * points[:, :2].real
    return legendre_products(np.hstack([across / width, points[:, 2:]]), degrees) * width ** degrees[:, :2].max(1)


def lagrange(shape, order, nodes, points, axis=None):
    """[point][node] of the Lagrange basis, or of its derivative, which is taken by a complex step."""
    if axis is None:
        values = functions(shape, order, points)
    else:
        values = functions(shape, order, points + 1e-100j * np.eye(shape.dim)[axis]).imag * 1e100
    basis = np.linalg.solve(functions(shape, order, nodes).T, values.T).T
    if axis is None:  # at a node it is known exactly
        is_node = (abs(points[:, None] - nodes) < 1e-14).all(2)
        basis[is_node.any(1)] = is_node[is_node.any(1)]
    return basis
