"""Checks the files of slices.h against the formulas of phase.dg, with VTK: read_slices.py vtu|pvtu TOLERANCE."""

import itertools
import sys

import meshio
import numpy as np
from numpy.testing import assert_allclose
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkCommonCore import reference
from vtkmodules.vtkIOXML import vtkXMLPUnstructuredGridReader, vtkXMLUnstructuredGridReader

extension, tolerance = sys.argv[1], float(sys.argv[2])
FACES = [[0, 0.5, 0.75, 2, 3], [-1, 0, 1, 2], [-1, 0, 1], [-2, -1.5, 0, 0.25, 1, 2]]
PLACE = np.array([0.61, 0.13, 0.27])


def centre(x):
    cells = [min(np.searchsorted(faces, at, side="right"), len(faces) - 1) for faces, at in zip(FACES, x, strict=True)]
    return np.array([(faces[cell - 1] + faces[cell]) / 2 for faces, cell in zip(FACES, cells, strict=True)])


def f(x):
    return np.prod(1 + np.array([0.1, 0.2, 0.3, 0.4]) * x) * (1 + x[2] - 0.5 * x[3]) + centre(x).sum()


def check(name, held, order, **formulas):
    """`held` has None for each free axis. A formula takes a whole position."""
    reader = vtkXMLPUnstructuredGridReader() if extension == "pvtu" else vtkXMLUnstructuredGridReader()
    reader.SetFileName(f"out/{name}.{extension}")
    reader.Update()
    grid = reader.GetOutput()
    free = [axis for axis, at in enumerate(held) if at is None]
    boxes = list(itertools.product(*(itertools.pairwise(FACES[axis]) for axis in free)))
    assert grid.GetNumberOfCells() == len(boxes)
    for c, box in enumerate(np.array(boxes)):
        cell = grid.GetCell(c)
        assert cell.GetNumberOfPoints() == (order + 1) ** len(free)
        found, weights = np.zeros(3), np.zeros(cell.GetNumberOfPoints())
        cell.EvaluateLocation(reference(0), PLACE, found, weights)
        x = np.array([at or 0.0 for at in held], dtype=float)
        x[free] = box[:, 0] + PLACE[: len(free)] * (box[:, 1] - box[:, 0])
        assert_allclose(found, np.pad(x[free], (0, 3 - len(free))), rtol=0, atol=1e-14)
        ids = [cell.GetPointId(n) for n in range(len(weights))]
        for array, formula in formulas.items():
            if array in ("centre", "speed"):
                value = vtk_to_numpy(grid.GetCellData().GetArray(array))[c]
            else:
                value = weights @ vtk_to_numpy(grid.GetPointData().GetArray(array))[ids]
            assert_allclose(value, formula(x), rtol=0, atol=tolerance, err_msg=f"{array} in cell {c} of {name}")
    if extension == "vtu":
        mesh = meshio.read(f"out/{name}.vtu")
        assert {*mesh.point_data, *mesh.cell_data} == set(formulas)
    print(f"{name}: {reader.GetNumberOfPieces()} pieces of {grid.GetCell(0).GetClassName()}")


everything = {"f": f, "values": f, "centre": centre}
check("cube", [None, 0.3, None, None], 2, **everything)
check("cube_at_x", [2.5, None, None, None], 2, **everything)
check("on_faces", [None, 2, None, 0.25], 2, **everything)
check("line", [0, -1, 0.9, None], 2, **everything)
check("space", [None, None, 0, 0], 3, f=f, e=lambda x: [x[0] ** 3 * x[1] ** 2, x[1] ** 3 - x[0], 0])
check(
    "velocity_000000",
    [0.1, 0, None, None],
    2,
    left=f,
    right=lambda x: f([3, *x[1:]]),
    speed=lambda x: centre(x)[2:].sum(),
)
