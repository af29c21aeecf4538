"""Random programs with levels under the points of a mesh.

A stacked place is of the same kind as its flat one. Its domain is the mesh's own `levels(M, n)`, so all that finds the
places of a domain keeps to one height.
"""

from dataclasses import replace
from functools import partial

from .expressions import Variable
from .kernels import Kernel
from .levels import level_of
from .places import Place, World
from .schemes import scheme


class StackWorld(World):
    def add_domains(self) -> None:
        random = self.random
        self.add_mesh("0", for_pairs=random.random() < 0.25)
        mesh = self.places[0]
        if not self.of_kind("points", mesh) and random.random() < 0.3:
            self.add_points("0", mesh)
        flat, operators = self.of_kind("nodal quadrature", mesh), list(self.operators)
        is_large = max(each.order for each in flat) * mesh.dim > 4
        height = random.choice([1, 2, 3, 4] if is_large else [1, 2, 3, 4, 5, 6, 9, 19])
        for count in random.choice([[height], [height], [height, height + 1]]):
            levels = self.add_columns(f"L{count}", mesh, count)
            levels.boundaries = mesh.boundaries
            stacked = {each: self.add_stack(f"{each.name}_{count}", each, levels) for each in flat}
            for each in self.of_kind("quadrature", levels):
                each.parent = stacked[each.parent]
            if random.random() < 0.2:
                self.add_twin(stacked[flat[0]])
            onto = stacked | {mesh: levels}
            self.operators += [(name, stacked[a], onto[b]) for name, a, b in operators if a in stacked and b in onto]

    def add_stack(self, name: str, flat: Place, levels: Place) -> Place:
        def stacked(of: Place, **changes: object) -> Place:
            return replace(of, domain=levels, height=levels.height, columns=of, held=[of, of.domain], **changes)

        place = stacked(flat, name=name, extents=flat.extents * flat.is_ordered)
        place.faces = stacked(flat.faces, name=f"faces({name})", parent=place)
        self.lines.append(f"space {name} = levels({flat.name}, {levels.height})")
        self.places += [place, place.faces]
        return place

    def add_twin(self, first: Place) -> None:
        second = self.add_stack(f"{first.name}_again", first.columns, first.domain)
        for a, b in [(first, second), (first.faces, second.faces)]:
            a.held.append(b)
            b.held.append(a)


class StackKernel(Kernel):
    def stacked_place(self, kinds: str) -> Place:
        return self.random.choice([each for each in self.world.of_kind(kinds, None) if each.height])

    def places_for_loops(self) -> list[Place]:
        return [self.stacked_place(self.random.choice(["nodal", "nodal quadrature faces levels"]))]

    def statements(self) -> list:
        return [partial(scheme, self, self.stacked_place("nodal"))] * 3

    def stacks_under(self, place: Place) -> list[Place]:
        return [each for each in self.world.places if each.columns is place and each.kind != "levels"]

    def operators(self, place: Place, shape: tuple) -> list:
        ways = super().operators(place, shape)
        for source in self.stacks_under(place):
            level = self.random.randrange(-source.height, source.height)
            ways += [self.applied(f"level({{}}, {level})", source, shape)] * 2
            reduction = self.random.choice(["reduce_sum", "reduce_sum", "reduce_min", "reduce_max"])
            ways.append(self.applied(f"{reduction}({{}}, {place.name})", source, shape))
        if place.height and place.kind != "levels":
            lesser = self.random.choice([place.columns, place.domain] if place.kind != "faces" else [place.domain])
            ways.append(self.applied(f"interp({{}}, {place.name})", lesser, shape))
        return ways

    def onto_levels(self, place: Place, shape: tuple) -> list:
        ways = self.reductions(self.world.of_kind("nodal quadrature faces", place), shape, f", {place.name}")
        for source in self.world.of_kind("nodal", place):
            ways += [self.applied(f"(spectrum({{}}) @ {self.weights_of_degrees(source)})", source, shape)] * 2
        return ways

    def levels_beside(self, place: Place, indices: list[str]) -> list[Variable]:
        found = []
        for other in self.world.places:
            if other.height >= place.height and other.columns.holds_at(place.columns) and self.chance(0.4):
                column = Variable(self.value(other, (), self.random.randrange(2)), other, ())
                found.append(level_of(column, self.random.choice(indices)))
        return found
