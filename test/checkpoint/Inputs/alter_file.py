"""Writes altered copies of a checkpoint into the working folder."""

import shutil
import sys

import h5py


def altered(name):
    return h5py.File(shutil.copy(sys.argv[1], name), "r+")


def replace(file, name, values, **storage):
    del file[name]
    file.create_dataset(name, data=values, **storage)


with altered("foreign.h5") as file:
    del file.attrs["format"]
with altered("newer.h5") as file:
    file.attrs["version"] = 2
with altered("untagged.h5") as file:
    del file["u/quad/tags"]
with altered("ragged.h5") as file:
    replace(file, "u/tri/landmarks", file["u/tri/landmarks"][:1])
with altered("repacked.h5") as file:
    replace(file, "u/tri/values", file["u/tri/values"][:], dtype=">f8", compression="gzip")
    file["u"].attrs["recipe"] = file["u"].attrs["recipe"].decode()
