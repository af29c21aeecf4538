"""Who holds which items. Every rank knows the whole case and the whole of each field, and hands libdg its own rows."""

import ctypes
import math
import pickle
from collections import Counter
from ctypes import byref, c_bool, c_int64, c_void_p

import compiled
import numpy as np
from compiled import Failure, address, check
from grid_arguments import create_grid
from interpreter.grids import Grid
from interpreter.sites import Mesh
from mesh_arrays import create_mesh, create_part


class OneProcess:
    rank = 0

    def __init__(self, module):
        self.module, self.counts = module, Counter()

    def domains(self):
        """The arguments of m_create."""
        creators = {int: int, Mesh: create_mesh, Grid: create_grid}
        return [creators[type(each)](each) for each in self.module.domains.values()]

    def adopt(self, plan):
        """Comes between a plan's creation and its first use."""

    def rows(self, site):
        """This process's."""
        return np.arange(site.size)

    def gathered(self, site, own):
        """The whole field, from each process's rows."""
        return own


def random_owners(random, places, rank_count):
    """A rank for each item: in runs along `places`, which leaves an interior, or scattered. A rank may get none."""
    weights = [random.choice([0, 1, 10, 10, 10]) + 1e-9 for _ in range(rank_count)]
    owners = np.array(random.choices(range(rank_count), weights, k=len(places)), int)
    if random.random() < 0.6:
        owners[np.argsort(places, kind="stable")] = np.sort(owners)
    return owners


def tags_of(space):
    tags = np.empty(compiled.libdg.dg_space_size(space), np.int64)
    check(compiled.libdg.dg_space_element_tags(space, address(tags)))
    return tags


class Ranks(OneProcess):
    """Follows the rules of docs/mpi.md. All ranks must be given the same `random`, and make the same calls."""

    def __init__(self, module, random, rank, rank_count):
        super().__init__(module)
        self.random, self.rank, self.rank_count = random, rank, rank_count
        self.items = {}  # this rank's, in each domain that is divided; every rank has the whole of the others
        self.declared = {}  # the sets for dg_set_share_mpi, and whether each is shared
        self.split = []  # grids
        self.counts[f"programs on {rank_count} ranks"] = 1

    def domains(self):
        given = self.module.domains
        made = {name: self.mesh(name, each) for name, each in given.items() if isinstance(each, Mesh)}
        has_ranks = bool(self.items)
        made |= {name: self.grid(name, each) for name, each in given.items() if isinstance(each, Grid)}
        return [made[name] if name in made else self.count(name, each, has_ranks) for name, each in given.items()]

    def divide(self, name, places):
        self.items[name] = np.flatnonzero(random_owners(self.random, places, self.rank_count) == self.rank)
        return self.items[name]

    def mesh(self, name, mesh):
        ways = ["divided at random", "divided by libdg", "whole on every rank"]
        way = self.random.choices(ways, [6, 3, 2 * (len(self.module.domains) > 1)])[0]
        self.counts[f"meshes {way}"] += 1
        if way == "whole on every rank":
            return create_mesh(mesh)
        if way == "divided at random":
            axis = self.random.randrange(len(mesh.periods))
            return create_part(mesh, self.divide(name, [corners[:, axis].mean() for corners in mesh.corners]))
        part, self.items[name] = c_void_p(), None  # only a plan's spaces tell which they are
        check(compiled.libdg.scatter(None if self.rank else create_mesh(mesh), byref(part)))
        return part

    def is_later_factor(self, name):
        return any(name in op.symbols[2:] for op in self.module.declarations.values() if op.name == "dg.set")

    def grid(self, name, grid):
        made, (first, axis) = create_grid(grid), next(iter(grid.axes.items()))
        is_split = not self.is_later_factor(first) and axis.cells >= self.rank_count and self.random.random() < 0.95
        self.counts["grids split" if is_split else "grids whole on every rank"] += 1
        if is_split:
            check(compiled.libdg.split(made))
            self.split.append(name)
        return made

    def count(self, name, count, is_shared_by_default):
        if self.is_later_factor(name):
            return count
        is_shared = self.random.random() < 0.85
        self.counts["sets shared" if is_shared else "sets whole on every rank"] += 1
        if is_shared != is_shared_by_default or self.random.random() < 0.3:
            self.declared[name] = is_shared
        return len(self.divide(name, range(count))) if is_shared else count

    def adopt(self, plan):
        for name, is_shared in self.declared.items():
            check(compiled.libdg.share(c_bool(is_shared), plan.space(name)))
        for name in [name for name, items in self.items.items() if items is None]:
            self.items[name] = tags_of(plan.space(name)) - 1
        for name in self.split:
            cells = self.module.site(name)
            self.items[cells.sets[0]] = np.unique(cells.cells[tags_of(plan.space(name)), 0])

    def own_items(self, site):
        """Of its domain, or of the first factor of that; None if that is not divided."""
        return self.items.get(site.sets[0] if site.sets else site.domain)

    def rows(self, site):
        if self.own_items(site) is None or not site.size:
            return np.arange(site.size)
        later_factors = math.prod(count for _, count in site.extents[1:])
        return np.flatnonzero(np.isin(site.item_of_point // later_factors, self.own_items(site)))

    def from_rank(self, root, value):
        message = pickle.dumps(value)
        size = c_int64(len(message))
        compiled.libdg.broadcast(byref(size), ctypes.sizeof(size), root)
        buffer = ctypes.create_string_buffer(message if root == self.rank else b"", size.value)
        compiled.libdg.broadcast(buffer, size.value, root)
        return pickle.loads(buffer.raw)

    def gathered(self, site, own):
        mine = self.rows(site), own
        rows, parts = zip(*(self.from_rank(root, mine) for root in range(self.rank_count)), strict=True)
        if self.own_items(site) is None:
            if not all(np.array_equal(own, each, equal_nan=True) for each in parts):
                raise Failure(f"a value on {site.domain or 'no domain'} is not the same on all ranks")
            return own
        if not np.array_equal(np.sort(np.concatenate(rows)), np.arange(site.size)):
            raise Failure(f"the ranks do not hold each item of {site.domain} once")
        return np.concatenate(parts)[np.argsort(np.concatenate(rows))]
