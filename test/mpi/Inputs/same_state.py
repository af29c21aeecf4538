"""Compares two checkpoints of the Taylor-Green example, as h5py reads them: same_state.py A B TOLERANCE."""

import sys

import h5py
import numpy as np


def read(path):
    with h5py.File(path) as file:
        hexes = file["state/hex"]
        return file["time"][0], file["steps"][0], hexes["values"][:][np.argsort(hexes["tags"][:])]


(time_a, steps_a, a), (time_b, steps_b, b) = read(sys.argv[1]), read(sys.argv[2])
assert (time_a, steps_a) == (time_b, steps_b)
difference = np.abs(a - b).max() / np.abs(a).max()
print(f"{steps_a:g} steps, and a difference of {difference:.1e}")
assert difference <= float(sys.argv[3])
