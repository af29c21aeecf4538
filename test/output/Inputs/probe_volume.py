"""Reads what write_volume.c wrote with VTK and meshio: probe_volume.py FOLDER..., each named after its mesh."""

import sys
from pathlib import Path

import meshio
import numpy as np
from numpy.testing import assert_allclose, assert_array_equal
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkCommonCore import reference
from vtkmodules.vtkFiltersVerdict import vtkCellSizeFilter
from vtkmodules.vtkIOXML import vtkXMLPUnstructuredGridReader, vtkXMLUnstructuredGridReader

NAMES = ("layers", "interfaces", "level", "ground")


def cubic(x):
    return (0.3 + x[..., 0] - 0.7 * x[..., 1]) ** 3


def read(folder, stem):
    path = next(folder.glob(f"{stem}.*vtu"))
    reader = vtkXMLPUnstructuredGridReader() if path.suffix == ".pvtu" else vtkXMLUnstructuredGridReader()
    reader.SetFileName(str(path))
    reader.Update()
    grid = reader.GetOutput()
    arrays = {name: vtk_to_numpy(grid.GetPointData().GetArray(name)) for name in NAMES}
    if path.suffix == ".vtu":
        assert_array_equal(meshio.read(path).point_data["layers"], arrays["layers"])
    return grid, arrays


def check_flat(folder):
    grid, arrays = read(folder, "flat")
    x = vtk_to_numpy(grid.GetPoints().GetData())
    layers = [part for k in range(3) for part in (np.full(len(x), k), (k + 1) * cubic(x) + 1)]
    assert_allclose(arrays["layers"].T, layers, atol=1e-12)
    assert_allclose(arrays["interfaces"].T, [(k + 1) * cubic(x) + 2 for k in range(4)], atol=1e-12)
    return vtk_to_numpy(grid.GetCellData().GetArray("tag"))


# Inside each cell, with VTK's own shape functions. A node out of place would spoil the cubic.
def check_values(grid, arrays):
    for c in range(grid.GetNumberOfCells()):
        cell = grid.GetCell(c)
        ids = [cell.GetPointId(n) for n in range(cell.GetNumberOfPoints())]
        weights = np.zeros(len(ids))
        for place in ([0.61, 0.13, 0.17], [0.11, 0.19, 0.53]):
            cell.EvaluateLocation(reference(0), place, np.zeros(3), weights)
            layers, interfaces, level, ground = (weights @ arrays[name][ids] for name in NAMES)
            assert c % 3 < level < c % 3 + 1
            assert_allclose(layers, [c % 3, (c % 3 + 1) * cubic(ground) + 1, 0][: len(layers)], atol=1e-11)
            assert_allclose(interfaces, (level + 1) * cubic(ground) + 2, atol=1e-11)


def check_volume(folder, stem, up, tags):
    grid, arrays = read(folder, stem)
    check_values(grid, arrays)
    ground, level = arrays["ground"], arrays["level"]
    height = level * (level + 1) * (1 + ground[:, 0] / 4) / 12
    assert_allclose(vtk_to_numpy(grid.GetPoints().GetData()), ground + height[:, None] * up(ground), atol=1e-12)
    assert_array_equal(vtk_to_numpy(grid.GetCellData().GetArray("tag")), np.repeat(tags, 3))
    sizes = vtkCellSizeFilter()
    sizes.SetInputData(grid)
    sizes.Update()
    volumes = vtk_to_numpy(sizes.GetOutput().GetCellData().GetArray("Area" if folder.name == "line" else "Volume"))
    assert volumes.min() > 0
    if "sphere" not in folder.name and stem != "leaning":
        assert_allclose(volumes.sum(), 1 + 1 / 8)
    cells = {f"{grid.GetCell(c).GetClassName()}:{grid.GetCell(c).GetNumberOfPoints()}" for c in range(len(volumes))}
    return f"{len(volumes)} cells, {arrays['layers'].shape[1]} components, " + " ".join(sorted(cells))


def check(folder):
    tags = check_flat(folder)
    if folder.name == "hex":
        return f"{len(tags)} cells"
    if "sphere" in folder.name:
        return check_volume(folder, "rising_000000", lambda x: x / np.linalg.norm(x, axis=1)[:, None], tags)
    up = np.eye(3)[1 if folder.name == "line" else 2]
    check_volume(folder, "falling", lambda _: -up, tags)
    check_volume(folder, "leaning", lambda _: np.ones(3), tags)
    return check_volume(folder, "rising_000000", lambda _: up, tags)


for name in sys.argv[1:]:
    assert not list(Path(name).glob("refused*"))
    print(f"{name}: {check(Path(name))}")
