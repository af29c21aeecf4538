"""The checksum of a table, as the manual gives it."""

import numpy as np


def checksum(table):
    x = table[...].astype(table.dtype.newbyteorder("=")).ravel().view(np.uint64)
    x += np.arange(1, x.size + 1, dtype=np.uint64) * 0x9E3779B97F4A7C15
    x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9
    x = (x ^ x >> 27) * 0x94D049BB133111EB
    return (x ^ x >> 31).sum()
