"""Rewrites an ASCII 2.2 mesh as a binary one: to_binary.py MESH VERSION BYTE_ORDER SIZEOF_SIZE_T."""

import struct
import sys
from pathlib import Path

path, version, byte_order, size = sys.argv[1:]
text = Path(path).read_text()


def section(name: str) -> str:
    return text.split(f"${name}\n")[1].split(f"\n$End{name}")[0]


def pack(codes: str, *values: float) -> bytes:
    """As struct.pack, with N for a size_t."""
    return struct.pack(byte_order + codes.replace("N", "I" if size == "4" else "Q"), *values)


def write(name: str, *parts: bytes) -> None:
    sys.stdout.buffer.write(f"${name}\n".encode() + b"".join(parts) + f"\n$End{name}\n".encode())


nodes = {int(tag): [float(c) for c in x] for tag, *x in map(str.split, section("Nodes").splitlines()[1:])}
cells = [[int(word) for word in line.split()] for line in section("Elements").splitlines()[1:]]
DIMS = {1: 1, 2: 2, 3: 2}

write("MeshFormat", f"{version} 1 {size if version == '4.1' else 8}\n".encode(), pack("i", 1))
write("PhysicalNames", section("PhysicalNames").encode())
if version == "2.2":
    write("Nodes", b"%d\n" % len(nodes), *(pack("i3d", tag, *x) for tag, x in nodes.items()))
    rows = (pack(f"{len(rest) + 4}i", kind, 1, labels, tag, *rest) for tag, kind, labels, *rest in cells)
    write("Elements", b"%d\n" % len(cells), *rows)
else:
    entities = sorted({(DIMS[kind], entity, physical) for _, kind, _, physical, entity, *_ in cells})
    counts = [sum(dim == d for dim, _, _ in entities) for d in range(4)]
    rows = (pack("i6dNiN", entity, *[0] * 6, 1, physical, 0) for _, entity, physical in entities)
    write("Entities", pack("4N", *counts), *rows)
    header = pack("4N3iN", 1, len(nodes), min(nodes), max(nodes), 2, 1, 0, len(nodes))
    write("Nodes", header, pack(f"{len(nodes)}N", *nodes), *(pack("3d", *x) for x in nodes.values()))
    rows = (pack(f"3i{len(n) + 2}N", DIMS[kind], entity, kind, 1, tag, *n) for tag, kind, _, _, entity, *n in cells)
    write("Elements", pack("4N", len(cells), len(cells), 1, len(cells)), *rows)
