"""Says what VTK finds in the files of output.c, and in the steps of its series."""

import sys
from pathlib import Path
from xml.etree import ElementTree

from numpy.testing import assert_allclose
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkIOXML import vtkXMLPUnstructuredGridReader, vtkXMLUnstructuredGridReader


def describe(path):
    reader = vtkXMLPUnstructuredGridReader() if path.suffix == ".pvtu" else vtkXMLUnstructuredGridReader()
    reader.SetFileName(str(path))
    reader.Update()
    grid = reader.GetOutput()
    x, u = vtk_to_numpy(grid.GetPoints().GetData())[:, 0], vtk_to_numpy(grid.GetPointData().GetArray("u"))
    slope = round(u.max() / x.max())
    assert_allclose(u, slope * x, atol=1e-12)
    tags = sorted(int(tag) for tag in vtk_to_numpy(grid.GetCellData().GetArray("tag")))
    time = grid.GetFieldData().GetArray("TimeValue")
    print(
        f"{path.name}: {reader.GetNumberOfPieces()} pieces, tags {tags}, u = {slope} x, time", time and time.GetValue(0)
    )


describe(Path(sys.argv[1]))
for series in map(Path, sys.argv[2:]):
    for step in ElementTree.parse(series).findall("Collection/DataSet"):
        describe(series.parent / step.attrib["file"])
