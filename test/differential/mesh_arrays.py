"""Hands a generated mesh to dg_mesh_create."""

import ctypes
from collections import defaultdict
from ctypes import byref, c_char_p, c_int, c_int64, c_void_p

import compiled
import numpy as np
from compiled import address, check
from generator.meshes import node_weights
from interpreter.shapes import SHAPES


class Cells(ctypes.Structure):
    _fields_ = [
        ("shape", c_int),
        ("order", c_int),
        ("count", c_int64),
        ("nodes", c_void_p),
        ("tags", c_void_p),
        ("group", c_char_p),
    ]


class MeshArrays(ctypes.Structure):
    _fields_ = [
        ("dim", c_int),
        ("node_count", c_int64),
        ("coords", c_void_p),
        ("list_counts", c_int * 3),
        ("lists", ctypes.POINTER(Cells) * 3),
    ]


def boundary_faces(mesh):
    """Yields each one's element, vertices and group."""
    ends = np.vstack(mesh.corners).max(0)
    for item, (name, corners) in enumerate(zip(mesh.shapes, mesh.corners, strict=True)):
        if corners.min() > 0 and (corners < ends).all():
            continue
        for index, face in enumerate(SHAPES[name].faces):
            centre = corners[face].mean(0)
            for axis in np.flatnonzero((centre == 0) | (centre == ends)):
                periodic = f"periodic_{axis}_{'r' if centre[axis] else 'l'}"
                yield (
                    item,
                    face,
                    periodic if np.isfinite(mesh.periods[axis]) else mesh.boundaries[mesh.kinds[item, index]],
                )


def create_mesh(mesh):
    """Returns the dg_mesh."""
    places = [node_weights(name, mesh.order) @ corners for name, corners in zip(mesh.shapes, mesh.corners, strict=True)]
    _, first, numbers = np.unique(np.rint(4 * np.vstack(places)), axis=0, return_index=True, return_inverse=True)
    coords = np.vstack(mesh.nodes)[first]
    nodes = np.split(numbers.astype(np.int64).ravel(), np.cumsum([len(each) for each in places])[:-1])
    number = list(SHAPES).index
    elements = [Cells(number(name), mesh.order, 1, address(own)) for name, own in zip(mesh.shapes, nodes, strict=True)]
    groups = defaultdict(list)
    for item, face, group in boundary_faces(mesh):
        groups[SHAPES[mesh.shapes[item]].shape_of_face(face).name, group].append(nodes[item][face])
    groups = {key: np.array(faces) for key, faces in groups.items()}
    faces = [
        Cells(number(name), 1, len(own), address(own), None, group.encode()) for (name, group), own in groups.items()
    ]
    lists = [(Cells * len(each))(*each) for each in (elements, faces)]
    made = c_void_p()
    arrays = MeshArrays(coords.shape[1], len(coords), address(coords), (len(elements), len(faces)), tuple(lists))
    check(compiled.libdg.dg_mesh_create(byref(arrays), byref(made)))
    return made
