"""Reads what write_polynomials.c wrote with VTK and meshio: probe.py VTU DEGREE VOLUME [curved]."""

import sys

import meshio
import numpy as np
from numpy.testing import assert_allclose, assert_array_equal
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkCommonCore import reference, vtkPoints
from vtkmodules.vtkCommonDataModel import vtkPolyData, vtkStaticCellLocator
from vtkmodules.vtkFiltersCore import vtkProbeFilter
from vtkmodules.vtkFiltersVerdict import vtkCellSizeFilter
from vtkmodules.vtkIOXML import vtkXMLUnstructuredGridReader

path, degree, volume, is_curved = sys.argv[1], int(sys.argv[2]), float(sys.argv[3]), "curved" in sys.argv[4:]
POWER = '<ρ> & "power"'

reader = vtkXMLUnstructuredGridReader()
reader.SetFileName(path)
reader.Update()
grid = reader.GetOutput()
cell_count = grid.GetNumberOfCells()
dim = grid.GetCell(0).GetCellDimension()
names = (POWER, "ramp", "position")
arrays = {name: vtk_to_numpy(grid.GetPointData().GetArray(name)) for name in names}


def ramp(x: np.ndarray) -> np.ndarray:
    return np.asarray(0.3 + x @ [1, -0.7, 0.4])


# Inside each cell, with VTK's own shape functions. A node out of place would spoil the power.
inside = []
for c in range(cell_count):
    cell = grid.GetCell(c)
    ids = [cell.GetPointId(n) for n in range(cell.GetNumberOfPoints())]
    x, weights = np.zeros(3), np.zeros(len(ids))
    for place in ([0.61, 0.13, 0.17], [0.11, 0.19, 0.53], [0.23, 0.31, 0.29]):
        cell.EvaluateLocation(reference(0), place, x, weights)
        assert_allclose(weights @ arrays[POWER][ids], ramp(x) ** degree, rtol=0, atol=1e-9)
        assert_allclose(weights @ arrays["position"][ids], x if dim > 1 else x[0], rtol=0, atol=1e-9)
        if not is_curved:
            assert_allclose(weights @ arrays["ramp"][ids], ramp(x), rtol=0, atol=1e-9)
    inside.append(x)
assert_allclose(vtk_to_numpy(grid.GetCellData().GetArray("number")), np.arange(cell_count))

# VTK measures and searches a cell through straight pieces between its nodes.
sizes = vtkCellSizeFilter()
sizes.SetInputData(grid)
sizes.Update()
volumes = vtk_to_numpy(sizes.GetOutput().GetCellData().GetArray(["Length", "Area", "Volume"][dim - 1]))
assert volumes.min() > 0
assert_allclose(volumes.sum(), volume, rtol=1e-3 if is_curved else 1e-10)

points, targets, probe = vtkPoints(), vtkPolyData(), vtkProbeFilter()
points.SetDataTypeToDouble()
for x in inside:
    points.InsertNextPoint(x)
targets.SetPoints(points)
probe.SetInputData(targets)
probe.SetSourceData(grid)
probe.SetCellLocator(vtkStaticCellLocator())  # the default search walks through shared points, and there are none
probe.Update()
found = probe.GetOutput().GetPointData()
assert_allclose(vtk_to_numpy(found.GetArray("number")), np.arange(cell_count))
where = vtk_to_numpy(found.GetArray("position")).reshape(cell_count, -1)
assert_allclose(where, np.array(inside)[:, : where.shape[1]], rtol=0, atol=0.02)

# VTK finds each cell's points in a row. meshio finds the same numbers, and leaves a hex in the order of VTK 8.
connectivity = vtk_to_numpy(grid.GetCells().GetConnectivityArray())
assert_array_equal(connectivity, np.arange(grid.GetNumberOfPoints()))
mesh = meshio.read(path)
assert_array_equal(mesh.points, vtk_to_numpy(grid.GetPoints().GetData()))
assert_array_equal(np.concatenate([np.sort(block.data).ravel() for block in mesh.cells]), connectivity)
assert_array_equal(np.concatenate(mesh.cell_data["number"]).ravel(), np.arange(cell_count))
for name in names:
    assert_array_equal(mesh.point_data[name].ravel(), arrays[name].ravel())

print(*sorted({f"{grid.GetCell(c).GetClassName()}:{grid.GetCell(c).GetNumberOfPoints()}" for c in range(cell_count)}))
