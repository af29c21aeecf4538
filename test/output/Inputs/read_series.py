"""Prints each step of the .pvd files: its time, its file, the time in that file, and the range of "u" there."""

import sys
from pathlib import Path
from xml.etree import ElementTree

from vtkmodules.vtkIOXML import vtkXMLUnstructuredGridReader

for path in map(Path, sys.argv[1:]):
    for step in ElementTree.parse(path).findall("Collection/DataSet"):
        reader = vtkXMLUnstructuredGridReader()
        reader.SetFileName(str(path.parent / step.attrib["file"]))
        reader.Update()
        time = reader.GetOutput().GetFieldData().GetArray("TimeValue").GetValue(0)
        low, high = reader.GetOutput().GetPointData().GetArray("u").GetRange()
        print(float(step.attrib["timestep"]), step.attrib["file"], time, f"{low:g} {high:g}")
