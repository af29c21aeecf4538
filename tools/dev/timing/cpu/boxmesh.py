"""Writes a periodic unit box of non-affine elements as a Gmsh 2.2 file, which dgc and PyFR both read."""

import itertools
import math
import random
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from .cases import DIMENSIONS

Indices = tuple[int, ...]

PERTURBATION = 0.15  # the most that a vertex moves, in cells
CORNERS = [(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0), (0, 0, 1), (1, 0, 1), (1, 1, 1), (0, 1, 1)]
GMSH_FACE_TYPES = {2: 1, 3: 2, 4: 3}  # by the count of vertices
FLUID = 1  # the elements' physical group; the sides' follow it


@dataclass(frozen=True)
class Shape:
    gmsh_type: int
    pieces: list[Indices]  # the elements that fill one cell, by its corners
    faces: list[Indices]
    turns: list[Indices]  # these generate every renumbering of the vertices that keeps the handedness

    def rotations(self) -> list[Indices]:
        group = {tuple(range(len(self.turns[0])))}
        while more := {tuple(known[i] for i in turn) for known in group for turn in self.turns} - group:
            group |= more
        return sorted(group)


SHAPES = {
    "tri": Shape(2, [(0, 1, 2), (0, 2, 3)], [(0, 1), (1, 2), (2, 0)], [(1, 2, 0)]),
    "quad": Shape(3, [(0, 1, 2, 3)], [(0, 1), (1, 2), (2, 3), (3, 0)], [(1, 2, 3, 0)]),
    "tet": Shape(
        4,
        [(0, a, b, 6) for a, b in itertools.pairwise([1, 2, 3, 7, 4, 5, 1])],
        [(0, 2, 1), (0, 1, 3), (0, 3, 2), (1, 2, 3)],
        [(1, 2, 0, 3), (1, 0, 3, 2)],
    ),
    "hex": Shape(
        5,
        [tuple(range(8))],
        [(0, 3, 2, 1), (0, 1, 5, 4), (1, 2, 6, 5), (2, 3, 7, 6), (3, 0, 4, 7), (4, 5, 6, 7)],
        [(1, 2, 3, 0, 5, 6, 7, 4), (3, 2, 6, 7, 0, 1, 5, 4)],
    ),
}


def lattice(side: int, dim: int) -> Iterator[Indices]:
    """The first axis varies fastest."""
    return (place[::-1] for place in itertools.product(range(side), repeat=dim))


def node_positions(cells: int, dim: int, chance: random.Random, most_shift: float) -> Iterator[list[float]]:
    """Oblique periodic waves move the nodes, so that no quad or hex is affine."""
    waves: list[Indices] = [(1, 1), (1, -1)] if dim == 2 else [(1, 1, 0), (0, 1, -1), (1, -1, 1)]
    phases = [[chance.uniform(0, math.tau) for _ in waves] for _ in range(dim)]
    for place in lattice(cells + 1, dim):
        angles = [math.tau * sum(k * (i % cells) for k, i in zip(wave, place, strict=True)) / cells for wave in waves]
        shifts = [sum(math.sin(a + p) for a, p in zip(angles, row, strict=True)) / len(waves) for row in phases]
        position = [(i + most_shift * shift) / cells for i, shift in zip(place, shifts, strict=True)]
        yield position + [0.0] * (3 - dim)


def side_group(axis: int, end: int) -> int:
    return FLUID + 1 + 2 * axis + end


def connect(shape: Shape, cells: int, dim: int) -> tuple[list[Indices], list[tuple[int, Indices]]]:
    """Returns the elements, and the faces on the box's sides with their groups. Nodes count from zero."""
    strides = [(cells + 1) ** axis for axis in range(dim)]
    offsets = [sum(stride * i for stride, i in zip(strides, corner, strict=False)) for corner in CORNERS]
    elements, sides = [], []
    for place in lattice(cells, dim):
        origin = sum(stride * i for stride, i in zip(strides, place, strict=True))
        touched = [(axis, end) for axis in range(dim) for end in (0, 1) if place[axis] == end * (cells - 1)]
        for piece in shape.pieces:
            elements.append(tuple(origin + offsets[corner] for corner in piece))
            for (axis, end), face in itertools.product(touched, shape.faces):
                if all(CORNERS[piece[vertex]][axis] == end for vertex in face):
                    sides.append((side_group(axis, end), tuple(elements[-1][vertex] for vertex in face)))
    return elements, sorted(sides)


def section(name: str, lines: list[str]) -> str:
    return "\n".join([f"${name}", str(len(lines)), *lines, f"$End{name}\n"])


def write_box(path: Path, shape_name: str, cells: int, is_shuffled: bool, most_shift: float = PERTURBATION) -> None:
    """A shuffled box has the same elements in a random order, each with its vertices turned at random."""
    shape, dim, chance = SHAPES[shape_name], DIMENSIONS[shape_name], random.Random(0)
    positions = node_positions(cells, dim, chance, most_shift)
    nodes = [f"{tag} {x!r} {y!r} {z!r}" for tag, (x, y, z) in enumerate(positions, 1)]
    elements, sides = connect(shape, cells, dim)
    if is_shuffled:
        rotations = shape.rotations()
        elements = [tuple(element[i] for i in chance.choice(rotations)) for element in elements]
        chance.shuffle(elements)

    names = [f'{dim - 1} {side_group(a, end)} "periodic_{a}_{"lr"[end]}"' for a in range(dim) for end in (0, 1)]
    records = [(GMSH_FACE_TYPES[len(face)], group, face) for group, face in sides]
    records += [(shape.gmsh_type, FLUID, element) for element in elements]
    rows = [
        f"{tag} {kind} 2 {group} {group} {' '.join(str(node + 1) for node in vertices)}"
        for tag, (kind, group, vertices) in enumerate(records, 1)
    ]
    path.write_text(
        "$MeshFormat\n2.2 0 8\n$EndMeshFormat\n"
        + section("PhysicalNames", [*names, f'{dim} {FLUID} "fluid"'])
        + section("Nodes", nodes)
        + section("Elements", rows)
    )
