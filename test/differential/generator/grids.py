"""Random grids: their declarations, and their cells."""

import math
from dataclasses import dataclass

import numpy as np
from interpreter.grids import Axis, Grid
from interpreter.modal import modal_basis, product_basis

from .places import Place, World

# The axes of each grid in a product. Each formula is written out for a whole cell, so more take long to compile.
DIMENSIONS = [*[(1,), (2,)] * 4, *[(1, 1)] * 6, *[(1, 2), (2, 1), (1, 1, 1)] * 2, (3,), (4,), (2, 2), (1, 2, 1)]
MOST_MODES = 20
HIGHEST_DEGREES = [9, 6, 3, 3]  # for each number of axes
LONG_ROWS = [1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 31, 33, 50, 65, 131, 260]
MOST_CELLS = 600


@dataclass(eq=False)
class Faces(Place):
    """Of a space on a grid, which is its `parent`. It has that space's kind."""


class GridWorld(World):
    """A rule has `axes` only if it has the same points as all others that do, so that fields can go between them."""

    def add_domains(self):
        random = self.random
        dims = random.choice(DIMENSIONS)
        grids = [
            self.add_domain(name, f"set {name} = grid({dim})", dim=dim, extents=(1,))
            for name, dim in zip("EFG", dims, strict=False)
        ]
        factors = list(grids)
        if len(grids) == 3 and random.random() < 0.6:
            factors.append(self.add_product_of("H", random.choice([grids[:2], grids[1:]])))
        whole = self.add_product_of("P", grids, factors) if len(grids) > 1 else grids[0]
        if random.random() < 0.1:
            self.add_points("", whole)
        self.degree = random.randint(0, HIGHEST_DEGREES[whole.dim - 1])
        wanted = [("Z", whole, 1), ("U", whole, 0.2)]
        wanted += [(f"X{each.name}", each, 0.7 if each is grids[0] else 0.3) for each in whole.factors]
        for name, domain, chance in wanted:
            if random.random() < chance:
                self.add_basis(name, domain, domain.dim, 0.9 if name == "Z" else 0.3)
        if random.random() < 0.15:
            self.add_species(random.choice([grids[0], grids[-1]]))

    def add_product_of(self, name, sets, factors=None):
        dim = sum(each.dim for each in sets) * all(each.dim for each in sets)
        spelling = " * ".join(each.name for each in sets)
        return self.add_domain(name, f"set {name} = {spelling}", dim=dim, extents=(1,), factors=factors or sets)

    def add_species(self, grid):
        """A product with a plain set is no grid, but it can read the grid's fields and geometry."""
        sets = self.random.sample([grid, self.add_domain("S", "set S", extents=(1,))], 2)
        product = self.add_product_of("T", sets)
        if grid.dim < 3 and self.random.random() < 0.5:
            self.add_basis("W", product, grid.dim + 1, 0.5)

    def random_basis(self, dim):
        """Its spelling, and how many modes it has."""
        random = self.random
        while True:
            cut = random.randrange(dim) * (random.random() < 0.5)
            families = random.choices(["serendipity", "tensor"], [2, 1], k=2)
            parts = [
                (family, each, random.randint(1, 3))
                for family, each in zip(families, (cut, dim - cut), strict=True)
                if each
            ]
            modes = len(product_basis([modal_basis(*part) for part in parts]).indices)
            if modes <= MOST_MODES:
                return " * ".join("{}({}, {})".format(*part) for part in parts), modes

    def add_basis(self, name, domain, dim, chance_of_rule):
        basis, modes = self.random_basis(dim)
        space = self.add_space(name, "modal", domain, f"modal({domain.name}, {basis})", extents=(modes,))
        space.axes = dim
        self.add_faces(space)
        if self.random.random() < chance_of_rule:
            rule = self.add_rule(f"Q{name}", space, self.degree)
            rule.axes = rule.dim = dim
        if domain.dim and self.random.random() < chance_of_rule / 4:
            self.add_rule(f"R{name}", space, self.random.randint(0, HIGHEST_DEGREES[dim - 1] + (dim == 3)))

    def add_rule(self, name, space, degree):
        rule = self.add_space(name, "samples", space.domain, f"quadrature({space.name}, degree = {degree})", space)
        self.add_faces(rule)
        return rule

    def add_faces(self, space):
        if space.domain.dim:
            space.faces = Faces(f"faces({space.name})", space.kind, space.domain, space, space.dim)
            self.places.append(space.faces)


def random_axis(random, cells):
    is_even, width = random.random() < 0.6, min(1, 5 / cells) * random.uniform(0.6, 2)
    widths = [width * (1 if is_even else random.uniform(0.5, 1.5)) for _ in range(cells)]
    low = -sum(widths) / 2 if random.random() < 0.3 else random.uniform(-2, 0.5)
    faces = np.linspace(low, low + sum(widths), cells + 1) if is_even else low + np.cumsum([0, *widths])
    return Axis(faces, random.random() < 0.5, is_even)


def random_counts(random, names, products):
    """For each axis. Rows, which lie along the last axis of a product, are often long."""
    lasts = {each[-1] for each in products}
    while True:
        is_long = {name: random.random() < (0.7 if name in lasts else 0.2) for name in names}
        counts = {name: random.choice(LONG_ROWS if is_long[name] else [1, 2, 3, 3, 4, 5]) for name in names}
        if all(math.prod(counts.get(name, 4) for name in each) <= MOST_CELLS for each in products):
            return counts


def random_grids(random, module, items):
    """By name. A grid is the first product of its axes."""
    sets = [op for op in module.declarations.values() if op.name == "dg.set"]
    names = [op.symbols[0] for op in sets if "axis" in op.words]
    products = [op.symbols[1:] for op in sets if set(op.symbols[1:]) & set(names)]
    counts = dict.fromkeys(names, items) if items else random_counts(random, names, products)
    grids = {}
    for op in sets:
        if op.symbols[1:] and op.symbols[1] in counts:
            grids[op.symbols[0]] = Grid({name: random_axis(random, counts.pop(name)) for name in op.symbols[1:]})
    return grids
