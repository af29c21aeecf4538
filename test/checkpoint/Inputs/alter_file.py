"""Writes altered copies of a checkpoint into the working folder."""

import shutil
import sys

import h5py
from checksum import checksum


def altered(name):
    return h5py.File(shutil.copy(sys.argv[1], name), "r+")


def replace(file, name, values, **storage):
    attributes = dict(file[name].attrs)
    del file[name]
    file.create_dataset(name, data=values, **storage).attrs.update(attributes)


with altered("foreign.h5") as file:
    del file.attrs["format"]
with altered("newer.h5") as file:
    file.attrs["version"] = 3
with altered("untagged.h5") as file:
    del file["u/quad/tags"]
with altered("ragged.h5") as file:
    replace(file, "u/tri/landmarks", file["u/tri/landmarks"][:1])
with altered("zeroed.h5") as file:
    file["u/tri/values"][1] = 0
with altered("swapped.h5") as file:
    file["samples/items/values"][:2] = file["samples/items/values"][:2][::-1]
with altered("unsummed.h5") as file:
    del file["time"].attrs["checksum"]
with altered("huge.h5") as file:
    table = file["samples/items/values"]
    table[0, 0, 0] = 1e39
    table.attrs["checksum"] = checksum(table)
with altered("repacked.h5") as file:
    replace(file, "u/tri/values", file["u/tri/values"][:], dtype=">f8", compression="gzip")
    file["u"].attrs["recipe"] = file["u"].attrs["recipe"].decode()
