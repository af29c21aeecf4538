"""Hands a generated grid to NAME_create."""

import ctypes
from ctypes import c_bool, c_double, c_int64, c_void_p

MOST_AXES = 6


class GridArgument(ctypes.Structure):
    _fields_ = [
        ("cells", c_int64 * MOST_AXES),
        ("low", c_double * MOST_AXES),
        ("high", c_double * MOST_AXES),
        ("periodic", c_bool * MOST_AXES),
        ("faces", c_void_p * MOST_AXES),
        ("ranks", c_void_p),
    ]


def create_grid(grid):
    """Returns a pointer to the dg_grid."""
    made = GridArgument()
    for index, axis in enumerate(grid.axes.values()):
        made.cells[index], made.periodic[index] = axis.cells, axis.is_periodic
        if axis.is_even:
            made.low[index], made.high[index] = axis.faces[[0, -1]]
        else:
            made.faces[index] = axis.faces.ctypes.data
    return ctypes.pointer(made)
