"""A module's declarations, and the running of its kernels."""

import re
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from .bounds import Arithmetic, joined
from .element import Recipe
from .operators import Operators
from .scalars import number, run_scalar
from .sites import MeshSite, Site
from .syntax import VALUE, FieldType, field_types, parse


class Parameter(NamedTuple):
    mode: str
    name: str
    value: str
    type: FieldType


def parameters(kernel):
    found = re.findall(rf'(\w+) "(\w+)" ({VALUE}): (!dg[^>]*>)', kernel.text)
    return [Parameter(mode, name, value, field_types(type)[0]) for mode, name, value, type in found]


def dense(text):
    """The first dense attribute in the text."""
    entries, extents = re.search(r"dense<(.*?)> : tensor<([\dx]+)xf64>", text).groups()
    shape = tuple(map(int, extents.split("x")))
    if entries.startswith('"0x'):
        return np.resize(np.frombuffer(bytes.fromhex(entries[3:-1]), "<f8"), shape)
    return np.resize([number(word) for word in re.findall(r"[^\[\], ]+", entries)], shape)


class Module:
    """Before a call, `domains` must be given a Mesh for each mesh and a count for each set, by name."""

    def __init__(self, text):
        ops = parse(text)
        self.declarations = {op.symbols[0]: op for op in ops if op.name != "dg.hint"}
        self.kernels = {op.symbols[0]: op for op in ops if op.name == "dg.kernel"}
        self.domains, self.sites = {}, {}

    def domain_of(self, space):
        return space if space in self.domains or not space else self.domain_of(self.declarations[space].symbols[1])

    def recipe(self, op):
        if op.name == "dg.quadrature":
            return replace(self.recipe(self.declarations[op.symbols[1]]), degree=int(op.words[4]))
        if op.name == "dg.nodal":
            own = [(name, op.text.partition(f"{name} = ")[2]) for name in ("tri", "tet")]
            return Recipe(
                int(op.words[4]),
                op.words[5],
                tuple((name, tuple(map(tuple, dense(text)))) for name, text in own if text),
            )
        return None

    def site(self, space, faces=False):
        if (space, faces) not in self.sites:
            domain = self.domains.get(self.domain_of(space), 1)
            if isinstance(domain, int):
                made = Site(domain, 1)
            else:
                made = MeshSite(domain, self.recipe(self.declarations[space]), faces)
            made.domain = self.domain_of(space)
            self.sites[space, faces] = made
        return self.sites[space, faces]

    def site_of(self, type):
        return self.site(type.space, type.faces)


class Call:
    """One call of a kernel. Its values are fields with their sites."""

    def __init__(self, module, dtype):
        self.module, self.arithmetic = module, Arithmetic(dtype)
        self.operators = Operators(self.arithmetic, module.site)
        self.values, self.sites = {}, {}

    def run(self, kernel, arguments):
        """Takes a field for each parameter, and returns those of the written ones, by name."""
        for each in parameters(kernel):
            self.values[each.value], self.sites[each.value] = arguments[each.name], self.module.site_of(each.type)
        with np.errstate(all="ignore"):
            results = self.run_block(kernel.body)
        return dict(
            zip([each.name for each in parameters(kernel) if each.mode in ("out", "inout")], results, strict=True)
        )

    def run_block(self, ops):
        for op in ops[:-1]:
            targets = [self.module.site_of(type) for type in op.types]
            self.values.update(zip(op.results, self.run_op(op, targets), strict=True))
            self.sites.update(zip(op.results, targets, strict=True))
        return [self.values[name] for name in ops[-1].operands]

    def run_op(self, op, targets):
        name = op.name.removeprefix("dg.")
        operands, sources = [self.values[each] for each in op.operands], [self.sites[each] for each in op.operands]
        if name == "map":
            return self.run_map(op, targets[0])
        if name == "geometry":
            return [self.operators.geometry(op.words[0], targets[0])]
        if name == "reduce":
            return [self.operators.reduce(op.words[0], sources[0], targets[0], operands[0])]
        return [getattr(self.operators, name)(sources, targets[0], *operands)]

    def spread(self, name, target):
        """A value's rows, one for each point of `target`, or one for all."""
        source = self.sites[name]
        return self.values[name] if source is target or not source.domain else self.values[name][target.item_of_point]

    def run_map(self, op, target):
        inputs = [self.spread(name, target) for name in op.operands]
        scalars = dict(zip(op.arguments, [x[:, c] for x in inputs for c in range(x.value.shape[1])], strict=True))
        for scalar in op.body[:-1]:
            scalars[scalar.results[0]] = run_scalar(
                self.arithmetic, scalar, [scalars[name] for name in scalar.operands]
            )
        columns = iter(scalars[name].each(lambda x: np.broadcast_to(x, target.size)) for name in op.body[-1].operands)
        return [joined([next(columns) for _ in range(type.components)], np.column_stack) for type in op.types]
