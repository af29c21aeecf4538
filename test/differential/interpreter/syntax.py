"""Reads MLIR's printed form, in which an op is one line, and its regions are the lines between its braces."""

import re
import struct
from dataclasses import dataclass, field

import numpy as np

VALUE = r"%[\w.$-]+(?:#\d+)?"


@dataclass(frozen=True)
class FieldType:
    space: str | None  # None if uniform
    faces: bool
    components: int


@dataclass
class Op:
    results: list[str]
    name: str
    text: str  # all that follows the name
    arguments: list[str] = field(default_factory=list)  # of its region
    body: list["Op"] = field(default_factory=list)
    attributes: str = ""  # what follows its region

    def __post_init__(self):
        self.operands = re.findall(VALUE, self.text)
        self.symbols = re.findall(r"@([\w.]+)", self.text)
        self.words = self.text.split()

    @property
    def types(self):
        """Those of its results."""
        return field_types(self.text.rpartition(" -> " if " -> " in self.text else " : ")[2])

    def those_read(self, components):
        """Of all the components of a map's inputs, those that its body has arguments for."""
        reads = re.search(r"reads = array<i32:(.*?)>", self.text)
        return [components[int(index)] for index in reads[1].split(",")] if reads else components


def field_types(text):
    found = re.findall(r"!dg\.field<(faces )?(?:@(\w+)|uniform)(?:, (\d+))?>", text)
    return [FieldType(space or None, bool(faces), int(count or 1)) for faces, space, count in found]


def quoted(text):
    return re.findall(r'"(\w+)"', text)


def number(word):
    """MLIR prints a number's bits if no short decimal gives them back."""
    return struct.unpack(">d", bytes.fromhex(word[2:]))[0] if word.startswith("0x") else float(word)


def real_array(text: str) -> np.ndarray | None:
    found = re.search(r"array<f64: (.*?)>", text)
    return np.array([number(word) for word in found[1].split(", ")]) if found else None


def dense(text):
    """The first dense attribute in the text."""
    entries, extents = re.search(r"dense<(.*?)> : tensor<([\dx]+)xf64>", text).groups()
    shape = tuple(map(int, extents.split("x")))
    if entries.startswith('"0x'):
        return np.resize(np.frombuffer(bytes.fromhex(entries[3:-1]), "<f8"), shape)
    return np.resize([number(word) for word in re.findall(r"[^\[\], ]+", entries)], shape)


def result_names(text):
    names = []
    for name, count in re.findall(rf"({VALUE})(?::(\d+))?", text):
        names += [f"{name}#{i}" for i in range(int(count))] if count else [name]
    return names


def parse(text):
    """Returns the module's ops."""
    open_ops = [Op([], "file", "")]
    text = re.sub(r'@"(.*?)"', lambda name: "@" + re.sub(r"[^\w.]", "_", name[1]), text)
    for line in map(str.strip, text.splitlines()):
        if line.startswith("}"):
            open_ops.pop().attributes = line[1:]
        elif line.startswith("^"):
            open_ops[-1].arguments = re.findall(VALUE, line)
        elif line:
            results, name, rest = re.fullmatch(r"(?:(%[^=]*) = )?([\w.]+)(.*)", line).groups()
            op = Op(result_names(results or ""), name, rest.strip())
            open_ops[-1].body.append(op)
            if line.endswith("{"):
                open_ops.append(op)
    return open_ops[0].body[0].body
