"""Random kernels on grids. What any product of sets has comes from modal.py."""

from functools import partial

from .grids import Faces
from .kernels import Kernel


def is_on_grid(place):
    return bool(place.domain and place.domain.dim)


def modes_of(space):
    return space if space.kind == "modal" else space.parent


class GridKernel(Kernel):
    def __init__(self, random, world, name):
        self.spaces = [each for each in world.places if each.faces]
        super().__init__(random, world, name)

    def statements(self):
        self.operators_left = min(self.operators_left, 4)
        return [self.scheme] * 6

    def depth(self):
        return self.random.choice([0, 1, 1, 2, 2])

    def shape(self, place):
        return self.random.choice([(), (), (), (), (), (1,), (2,), (min(place.dim, 3) or 2,)])

    def grid_within(self, place):
        return self.random.choice([place.domain, *place.domain.factors]).name

    def over(self, space):
        """The spaces with the same modes."""
        return [each for each in self.spaces if modes_of(each) is modes_of(space)]

    def modal_parts(self, space):
        return [each for each in self.spaces if each.kind == "modal" and each.domain.holds_at(space)]

    # Geometry

    def geometry_entry(self, place):
        axis = f"[{self.random.randrange(place.dim)}]"
        entries = [f"{name}({self.grid_within(place)})[{self.random.choice([0, -1])}]" for name in ("coords", "widths")]
        entries = [f"interp({each}, {place.name})" for each in entries]
        entries += [f"coords({place.name}){axis}"] * 4
        if isinstance(place, Faces):
            entries += [f"normal({place.parent.name}){axis}", f"side({place.parent.name})"] * 2
        return self.random.choice(entries)

    def geometry(self, place, shape):
        if not is_on_grid(place):
            return super().geometry(place, shape)
        if place.kind == "modal":
            return f"project({self.geometry(place.domain, shape)}, {place.name})"
        return self.tensor(shape, partial(self.geometry_entry, place))

    def condition_within(self, place, depth):
        if not isinstance(place, Faces) or self.chance(0.4):
            return super().condition_within(place, depth)
        edge, space = f"edge({self.grid_within(place)})", place.parent.name
        conditions = [edge, edge, f"(not {edge})", f"(side({space}) > 0)", f"(normal({space})[-1] != 0)"]
        return self.random.choice([*conditions, f"({edge} and side({space}) < 0)"])

    # Fluxes

    def velocity(self, place):
        """A vector that is often the same on both sides of a face, and at times exactly zero."""
        factors = [each for each in self.modal_parts(place) if each.domain is not place.domain]

        def entry():
            ways = [self.constant, lambda: f"coords({place.name})[{self.random.randrange(place.dim)}]"] * 2
            ways += [lambda: self.variable(self.random.choice(self.places_within(place.domain)), ())]
            ways += (
                [lambda: f"interp({self.variable(self.random.choice(factors), ())}, {place.name})"] * 2 * bool(factors)
            )
            ways += [lambda: f"max({self.variable(self.random.choice(self.places_within(place.domain)), ())}, 0)"]
            return self.random.choice(ways)()

        return self.tensor((place.dim,), entry)

    def numerical_flux(self, faces, value, velocity):
        space = faces.parent.name
        speed = f"dot({velocity}, normal({space}))"
        fluxes = [f"jump({value})", f"{speed} * mean({value}) + abs({speed}) * jump({value}) / 2"]
        fluxes += [f"{speed} * upwind({value}, {speed})", f"{speed} * mean({value})"] * 2
        fluxes += [f"side({space}) * if side({space}) > 0 {{ {value} }} else {{ neighbor({value}) }}"]
        fluxes += [f"side({space}) * upwind({value}, {speed})"]  # which is not opposite where the speed is zero
        fluxes += [f"jump({value}) * if {self.condition_within(faces, 0)} {{ 0.3 }} else {{ 1 }}"]
        if faces.kind == "samples":
            fluxes += [f"side({space}) * mean({value})^2", f"jump(tanh({value}))"]
            fluxes += [f"max({speed}, 0) * {value} + min({speed}, 0) * neighbor({value})"]
            fluxes += [f"jump({value}) * sqrt(1 + mean({value})^2)"]
        return self.random.choice(fluxes)

    def with_edges(self, faces, shape, flux):
        if self.chance(0.4):
            on_edge = self.within(faces, shape, 1) if self.chance(0.5) else self.tensor(shape, lambda: "0")
            flux = f"if edge({self.grid_within(faces)}) {{ {on_edge} }} else {{ {flux} }}"
        return f"conservative({flux})" if self.chance(0.5) else flux

    def flux(self, faces, shape, depth):
        flux = self.value(faces, shape, depth)
        if self.chance(0.7):
            is_modal = faces.kind == "modal"
            flux = self.numerical_flux(
                faces, flux, f"coords({faces.domain.name})" if is_modal else self.velocity(faces)
            )
        return self.with_edges(faces, shape, flux)

    def scheme(self):
        """The right-hand side of an advection, at times with a diffusion, and with a moment of the same field."""
        rule = self.random.choice([each for each in self.spaces if each.kind == "samples"] or [None])
        if not rule:
            return self.let()
        space, faces = rule.parent, rule.faces
        state = self.parameter(self.random.choice(["in", "inout"]), space, ())
        self.variables.append(state)
        f, velocity = state.name, self.velocity(faces)
        volume = f"{velocity.replace(faces.name, rule.name)} * interp({f}, {rule.name})"
        common = self.numerical_flux(faces, f"interp({f}, {faces.name})", velocity)
        if space.extents[0] <= 12 and self.chance(0.3):
            slope = f"grad({f}, mean(trace({f})))"
            volume += f" - interp({slope}, {rule.name})"
            common += f" - dot(mean(interp({slope}, {faces.name})), normal({rule.name}))"
        change = f"weak_div({volume}) - lift({self.with_edges(faces, (), common)})"
        lines = []
        for onto in self.modal_parts(space) if self.chance(0.4) else []:
            moment = self.parameter("out", onto, ())
            of = self.random.choice([f, change])
            lines.append(f"{moment.name} = integral(coords({rule.name})[-1] * interp({of}, {rule.name}), {onto.name})")
        if state.is_writable:
            return "; ".join([*lines[:2], f"{f} += 0.1 * ({change})", *lines[2:]])
        result = self.parameter("out", space, ())
        self.variables.append(result)
        return "; ".join([*lines, f"{result.name} = {change}"])

    def assignment(self, variable=None):
        """Neighbours often read what is being overwritten."""
        variable = variable or self.writable()
        text = super().assignment(variable)
        target, place = text.split()[0], variable.place
        if isinstance(place, Faces) and self.chance(0.4):
            return f"{text} + neighbor({target})"
        if place.faces and place.kind == "modal" and self.chance(0.3):
            return f"{text} + lift(neighbor(trace({target})))"
        return text

    # Each way to make a value with an operator is a function of the operands' depth.

    def operators(self, place, shape):
        if isinstance(place, Faces):
            return self.onto_grid_faces(place, shape)
        if place.faces:
            ways = super().operators(place, shape) if place.axes else []
            own = self.onto_grid_modes(place, shape) if place.kind == "modal" else self.onto_grid_rule(place, shape)
            return self.random.sample(ways, min(len(ways), 4)) + own
        return super().operators(place, shape) + self.grid_integrals(place, shape)

    def grid_integrals(self, place, shape):
        """Over faces, and over the rules that modal.py leaves out."""
        if place.kind not in ("uniform", "items"):
            return []
        spaces = [each for each in self.spaces if place.holds_at(each)]
        pattern = f"integral({{}}, {place.name})" if place.domain else "integral({})"
        sources = [each.faces for each in spaces] * 2 + [each for each in spaces if not each.axes]
        return [self.applied(pattern, each, shape) for each in sources]

    def derivatives(self, place, shape, common):
        def gradient(depth):
            is_whole = shape[-1:] == (place.dim,)
            of = shape[:-1] if is_whole else shape
            u = self.value(place, of, depth)
            slopes = f"grad({u}{common(u, of, depth)})"
            return slopes if is_whole else f"({slopes} @ {self.tensor((place.dim,), self.constant)})"

        return [gradient, gradient, self.applied("div({})", place, (*shape, place.dim))]

    def onto_grid_rule(self, place, shape):
        ways = [self.applied(f"interp({{}}, {place.name})", each, shape) for each in self.modal_parts(place)]
        return ways * 2 + self.derivatives(place, shape, lambda *_: "")

    def onto_grid_modes(self, place, shape):
        volume, faces = self.random.choice(self.over(place)), self.random.choice(self.over(place)).faces
        flux_shape = (*shape, place.dim)

        def common(u, of, depth):
            ways = [lambda: "", lambda: f", mean(trace({u}))", lambda: f", {self.flux(faces, of, depth)}"]
            return self.random.choice(ways)()

        ways = [lambda depth: f"lift({self.flux(faces, shape, depth)})"] * 4
        ways += [self.applied("weak_div({})", volume, flux_shape)] * 2
        ways += [self.applied(f"project({{}}, {place.name})", each, shape) for each in self.over(place)[1:]]
        ways.append(lambda depth: f"div({self.value(volume, flux_shape, depth)}, {self.flux(faces, shape, depth)})")
        return ways + self.derivatives(place, shape, common)

    def onto_grid_faces(self, place, shape):
        is_modal, parts = place.kind == "modal", self.modal_parts(place)
        pattern = f"{'project' if is_modal else 'interp'}({{}}, {place.name})"
        beside = [each.faces for each in (self.spaces if is_modal else parts) if each.domain is place.domain]
        ways = [self.applied(pattern, each, shape) for each in parts * 2 + beside if each is not place]
        ways.append(self.applied(f"neighbor({pattern})", self.random.choice(self.places_within(place.domain)), shape))
        if is_modal:
            ways += [self.applied("trace({})", place.parent, shape)] * 2
            ways.append(self.applied(f"(normal({place.parent.name})[0] * {{}})", place, shape))
        return ways + [self.applied(f"{name}({{}})", place, shape) for name in ("neighbor", "neighbor", "jump", "mean")]
