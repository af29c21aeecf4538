"""All that the interpreter takes from libdg: where the nodes and quadrature points of a tri, tet and pyramid lie.

Those are choices, which cannot be derived; test/element checks them.
"""

import ctypes
from functools import cache

import numpy as np

from .shapes import SHAPES

library = None  # set by whoever loads it
arena = ctypes.create_string_buffer(256)


class Matrix(ctypes.Structure):
    _fields_ = [("rows", ctypes.c_int), ("columns", ctypes.c_int), ("entries", ctypes.POINTER(ctypes.c_double))]

    def array(self):
        return np.ctypeslib.as_array(self.entries, (self.rows, self.columns))


class Rule(ctypes.Structure):
    _fields_ = [("points", Matrix), ("weights", Matrix)]


@cache
def nodes(shape, family, order):
    library.dg_default_nodes.restype = Matrix
    return library.dg_default_nodes(arena, list(SHAPES).index(shape), int(family == "lobatto"), order).array()


@cache
def rule(shape, degree):
    library.dg_quadrature.restype = Rule
    found = library.dg_quadrature(arena, list(SHAPES).index(shape), degree)
    return found.points.array(), found.weights.array()[:, 0]
