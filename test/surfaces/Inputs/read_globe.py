"""Has VTK read the steady flow of globe.dg: FILE.pvtu CELLS."""

import sys

import numpy as np
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkIOXML import vtkXMLPUnstructuredGridReader

reader = vtkXMLPUnstructuredGridReader()
reader.SetFileName(sys.argv[1])
reader.Update()
grid = reader.GetOutput()
assert grid.GetNumberOfCells() == int(sys.argv[2])
assert grid.GetCell(0).GetClassName() == "vtkLagrangeQuadrilateral"

radius = 6.37122e6
up, speed = vtk_to_numpy(grid.GetPoints().GetData()) / radius, 2 * np.pi * radius / (12 * 86400)
depth, momentum = (vtk_to_numpy(grid.GetPointData().GetArray(name)) for name in ("depth", "momentum"))
assert abs(np.linalg.norm(up, axis=1) - 1).max() < 1e-13
assert abs(depth - (2.94e4 - (radius * 7.292e-5 * speed + speed**2 / 2) * up[:, 2] ** 2) / 9.80616).max() < 10
assert abs(momentum / depth[:, None] - speed * np.cross([0, 0, 1], up)).max() < 0.5
