"""The domains and spaces of a random program."""

from dataclasses import dataclass, field

from interpreter.shapes import SHAPES

MIXTURES = [
    *["line", "tri", "tet", "prism", "pyramid"] * 2,
    *["quad", "hex", "tri quad"] * 4,
    *["hex prism", "hex pyramid", "tet pyramid", "tet prism pyramid", "tet hex prism pyramid"],
]
OWN_TRIANGLE = "[[-0.6, -0.6], [0.2, -0.6], [-0.6, 0.2]]"


@dataclass(eq=False)
class Place:
    """Where a value can be. `kind` is uniform, items, nodal, quadrature or faces."""

    name: str
    kind: str
    domain: "Place | None" = None
    parent: "Place | None" = None  # what faces are the faces of, or the nodal space of a quadrature
    dim: int = 0
    boundaries: list[str] = field(default_factory=list)
    faces: "Place | None" = None

    @property
    def nodal(self):
        return self if self.kind == "nodal" else self.parent.nodal

    def holds_at(self, other):
        return self in (UNIFORM, other, other.domain)


UNIFORM = Place("real", "uniform")


class World:
    def __init__(self, random):
        self.random = random
        self.lines, self.places = [], []
        for index, add in enumerate(
            random.choice([[self.add_mesh]] * 6 + [[self.add_set], [self.add_set, self.add_mesh], [self.add_mesh] * 2])
        ):
            add(str(index))

    def of_kind(self, kinds, domain):
        return [place for place in self.places if place.kind in kinds.split() and domain in (None, place.domain)]

    def add_domain(self, name, declaration, **more):
        place = Place(name, "items", **more)
        place.domain = place
        self.lines.append(declaration)
        self.places.append(place)
        return place

    def add_space(self, name, kind, domain, declaration, parent=None):
        place = Place(name, kind, domain, parent, domain.dim)
        self.lines.append(f"space {name} = {declaration}")
        self.places.append(place)
        if kind in ("nodal", "quadrature"):
            place.faces = Place(f"faces({name})", "faces", domain, place, domain.dim)
            self.places.append(place.faces)
        return place

    def add_set(self, suffix):
        self.add_domain(f"S{suffix}", f"set S{suffix}")

    def add_nodal(self, name, mesh, shapes):
        random = self.random
        order = random.choice(
            [0, 1, 1, 1, 2, 2, 3 if shapes == ["hex"] else 1] if mesh.dim == 3 else [0, 1, 1, 2, 2, 3, 4]
        )
        options = random.choice(["", "", ", lobatto"]) if order else ""
        if order == 1 and {"tri", "tet", "prism"} & set(shapes) and random.random() < 0.2:
            options += f", tri = {OWN_TRIANGLE}"
        return self.add_space(name, "nodal", mesh, f"nodal({mesh.name}, {order}{options})"), order

    def add_mesh(self, suffix):
        random, name = self.random, f"M{suffix}"
        shapes = random.choice(MIXTURES).split()
        kinds = [kind + suffix for kind in ["wall", "inlet", "outlet"][: random.randrange(4)]]
        dim = SHAPES[shapes[0]].dim
        mesh = self.add_domain(name, f"mesh {name} = [{', '.join(shapes)}]", dim=dim, boundaries=kinds)
        if kinds:
            self.lines.append(f"boundary {', '.join(kinds)}")
        nodal = [self.add_nodal(letter + suffix, mesh, shapes) for letter in random.choice(["V", "V", "VW"])]
        if random.random() < 0.4:
            space, order = nodal[0]
            self.add_space(
                f"Q{suffix}",
                "quadrature",
                mesh,
                f"quadrature({space.name}, degree = {2 * order + random.randrange(3)})",
                space,
            )
