"""Checks files that use.c wrote against the manual's account of the format: inspect_file.py FILE VERSION TIME..."""

import sys

import h5py
import numpy as np
from checksum import checksum
from numpy.testing import assert_allclose

# The quad starts from its corner (1, 1), so both of its axes run backwards.
CORNERS = np.array([[1, 1], [0, 1], [0, 0], [1, 0]])
GAUSS = np.polynomial.legendre.leggauss(3)[0]


def check_table(name, table):
    assert not isinstance(table, h5py.Dataset) or table.attrs["checksum"] == checksum(table), name


for path, version, time in zip(sys.argv[1::3], map(int, sys.argv[2::3]), map(float, sys.argv[3::3]), strict=True):
    with h5py.File(path) as file:
        assert (file.attrs["format"], file.attrs["version"]) == (b"dg checkpoint", version)
        if version > 1:
            file.visititems(check_table)
        assert list(file["time"]) == [time]
        assert list(file["counters"]) == [0, time, 2 * time]
        assert dict(file["u"].attrs) == {
            "space": b"V",
            "recipe": b"nodal, order 2, gauss",
            "origin": b"the mesh from arrays",
        }
        assert list(file["u/tri/tags"]) == [30, 10]
        assert file["u/tri/values"].shape == (2, 6, 2)

        quad = file["u/quad"]
        assert_allclose(quad["points"], [[x, y] for y in GAUSS for x in GAUSS], atol=1e-15)
        assert_allclose(quad["landmarks"][0], np.average(CORNERS, axis=0, weights=np.sqrt([1, 2, 3, 4])))
        x = (1 - quad["points"][:]) / 2
        assert_allclose(quad["values"][0], time * (20 + x @ [[1], [3]] + [0, 1000]), rtol=1e-14)
        assert_allclose(file["samples/items/values"], time * np.arange(30).reshape(5, 3, 2))
