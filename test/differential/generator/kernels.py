"""Random kernels and schedules. Each statement is one line, so that a failing program can be cut down by lines."""

from functools import partial

from . import breaks, levels, two_point
from .expressions import Expressions, Variable
from .places import UNIFORM, Place, spelled
from .schemes import scheme


class Kernel(Expressions):
    def __init__(self, random, world, name):
        super().__init__(random, world)
        self.name, self.locals = name, []
        state = random.choice(world.of_kind("nodal points modal", None) or world.places)
        self.variables += [
            self.parameter("inout", self.place() if i else state, self.shape(state)) for i in range(random.randrange(3))
        ]
        makers = [self.let] * 5 + [self.assignment] * 4 + [self.var, self.branch, self.loop, self.swap, self.output]
        makers += [self.closure, *self.statements()]
        makers += [partial(breaks.loop, self)] * (4 if self.break_share else 0)
        makers += [self.call] * 3 * len(world.externs)
        for place in self.places_for_loops():
            makers += [partial(levels.recurrence, self, place)] * 10 + [partial(levels.scan, self, place)] * 2
        if state.kind == "nodal":
            makers += [partial(scheme, self, state)] * 2
        if state.has_lobatto_lines:
            makers += [partial(two_point.blended_scheme, self, state)] * 3
        self.lines = [random.choice(makers)() for _ in range(random.choice([1, 2, 3, 4, 6, 9]))]
        for unused in [each for each in self.locals if not each.uses]:
            self.lines.append(self.output(unused))
        if not any("out " in each for each in self.parameters):
            self.lines.append(self.output())

    def statements(self):
        """Further ways to make one."""
        return []

    def places_for_loops(self) -> list[Place]:
        return self.world.of_kind("levels", None)

    def levels_beside(self, place: Place, indices: list[str]) -> list[Variable]:
        """Levels of other places, for a loop over those of this one."""
        return []

    def text(self):
        return "\n    ".join([f"kernel {self.name}({', '.join(self.parameters)}) {{", *self.lines]) + "\n}"

    def place(self):
        places = [UNIFORM, *self.world.places]
        return self.random.choices(
            places,
            [
                {"nodal": 6, "points": 4, "levels": 3, "modal": 6, "samples": 3, "faces": 2}.get(each.kind, 1)
                for each in places
            ],
        )[0]

    def onto_nodal(self, place: Place, shape: tuple) -> list:
        ways = super().onto_nodal(place, shape)
        return ways + [partial(two_point.any_div, self, place, shape)] * len(ways) * place.has_lobatto_lines

    def depth(self):
        return self.random.choice([0, 1, 1, 2, 2, 3, 4])

    def local(self, place, shape, is_writable):
        made = Variable(f"t{len(self.locals)}", place, shape, is_writable)
        self.locals.append(made)
        self.variables.append(made)
        return made.name

    def let(self):
        place = self.place()
        shape = (self.random.randint(5, 12),) if self.chance(0.03) else self.shape(place)
        value = self.value(place, shape, self.depth())
        return f"let {self.local(place, shape, False)} = {value}"

    def closure(self):
        place = self.place()
        shape = self.shape(place)
        seen, given = self.value(place, shape, self.depth()), self.value(place, shape, self.depth())
        name = self.local(place, shape, False)
        return f"let seen = {seen}; fn add(x) = x + seen; let seen = nan; let {name} = add({given})"

    def call(self):
        name, inputs, outputs = self.random.choice(self.world.externs)
        call = f"{name}({', '.join(self.within(*type, self.depth() // 2) for type in inputs)})"
        results = [
            f"let {self.local(*type, False)} = results{f'[{i}]' * (len(outputs) > 1)}" for i, type in enumerate(outputs)
        ]
        return "; ".join([f"let results = {call}", *results])

    def var(self):
        place = self.place()
        shape = self.shape(place)
        typed, value = f": {spelled(place, shape)}", f" = {self.value(place, shape, self.depth())}"
        return f"var {self.local(place, shape, True)}{self.random.choice([typed, typed + value, value])}"

    def writable(self):
        known = [each for each in self.variables if each.is_writable]
        if not known:
            place = self.place()
            known = [self.parameter("inout", place, self.shape(place))]
            self.variables += known
        return self.random.choice(known)

    def part(self, variable):
        """Its spelling and shape."""
        if not variable.shape or self.chance(0.6):
            return variable.name, variable.shape
        start = self.random.randrange(variable.shape[0])
        if self.chance(0.5):
            return f"{variable.name}[{start}]", variable.shape[1:]
        return f"{variable.name}[{start}:]", (variable.shape[0] - start, *variable.shape[1:])

    def assignment(self, variable=None):
        variable = variable or self.writable()
        (target, shape), place = self.part(variable), variable.place
        value = self.within(place, shape, self.depth())
        if place.kind in ("nodal", "faces") and self.chance(0.3):  # neighbours read what is being overwritten
            value += f" + lift(neighbor(trace({target})))" if place.kind == "nodal" else f" + neighbor({target})"
        operator = self.random.choice(["=", "=", "+=", "+=", "-="] + ["*="] * (place.kind != "modal"))
        return f"{target} {operator} {value}"

    def branch(self):
        variable = self.writable()
        arms = [
            f"if {self.condition_within(variable.place, 1)} {{ {self.assignment(variable)} }}"
            for _ in range(self.random.randint(1, 2))
        ]
        return " else ".join(arms + [f"{{ {self.assignment(variable)} }}"] * self.chance(0.5))

    def loop(self):
        return f"for i in range(2) {{ {self.assignment()} }}"

    def swap(self):
        a = self.writable()
        b = self.parameter("inout", a.place, a.shape)
        self.variables.append(b)
        return f"let kept = {a.name}; {a.name} = {b.name}; {b.name} = kept"

    def output(self, copied=None):
        if self.variables and not copied and self.chance(0.3):
            copied = self.random.choice(self.variables)
        place = copied.place if copied else self.place()
        shape = copied.shape if copied else self.shape(place)
        value = copied.name if copied else self.within(place, shape, self.depth())
        made = self.parameter("out", place, shape)
        self.variables.append(made)
        return f"{made.name} = {value}"

    def schedule(self, target):
        random = self.random
        hints = [f"gradient_fusion = {random.choice(['on', 'off'])}"] * self.chance(0.2)
        if target == "openmp" and self.chance(0.7):
            hints.append(f"block = {random.choice([4, 8, 16, 16, 32, 48])}")
        if target == "cuda" and self.chance(0.3):
            hints.append(f"threads_per_element = {random.choice([1, 2, 3, 4, 9, 16, 32])}")
        if target == "openmp":
            used = [name for name, _, _ in self.world.operators if f"{name}(" in self.text()]
            hints += [f"gemm {name}" for name in used if self.chance(0.3)]
        topics = ["store", "recompute"] + ["registers", "shared", "global"] * (target == "cuda")
        hints += [
            f"{random.choice(topics)} {name}"
            for name in ["metrics", *(each.name for each in self.locals)]
            if self.chance(0.15)
        ]
        return "\n    ".join([f"schedule {self.name} on {target} {{", *hints]) + "\n}"
