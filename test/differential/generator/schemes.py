"""Statements in the form of a real solver, which is what the passes on gradients, faces and planes look for."""


def scheme(kernel, space):
    random, faces = kernel.random, space.faces
    shape = (random.choice([1, 2, 3, 5]),)
    state = kernel.parameter(random.choice(["in", "inout"]), space, shape)
    kernel.variables.append(state)
    outer_operators, kernel.operators_left = kernel.operators_left, 0
    lines = []

    def let(place, shape, value):
        name = kernel.local(place, shape, False)
        kernel.locals[-1].uses += 0.01  # it need not be copied out, and is still a likely operand
        lines.append(f"let {name} = {value}")
        return name

    u, flux_shape = state.name, (*shape, space.dim)
    inside = let(faces, shape, f"trace({u})")
    outside = f"neighbor({inside})"
    if space.domain.boundaries:
        kind = random.choice(space.domain.boundaries)
        outside = f"if on({kind}) {{ {kernel.value(faces, shape, 1)} }} else {{ {outside} }}"
    outside = let(faces, shape, outside)
    flux = f"outer({u} / {u}[0] + {kernel.value(space, shape, 1)}, {kernel.within(space, (space.dim,), 1)})"
    common = f"({inside} - {outside}) * sqrt(1 + ({inside}[0] + {outside}[0])^2)"
    if kernel.chance(0.7):
        towards = random.choice(["", f", ({inside} + {outside}) / 2", f", {outside}"])
        gradient = let(space, flux_shape, f"grad({u}{towards})")
        flux += f" + {kernel.value(space, (), 1)} * {gradient}"
        common += f" + mean(trace({gradient})) @ normal({space.name})" * kernel.chance(0.6)
    common = f"conservative({common})" if kernel.chance(0.7) else common
    change = random.choice(["div({}, {})"] * 3 + ["lift({1}) - weak_div({0})"]).format(flux, common)
    kernel.operators_left = outer_operators // 2
    if state.is_writable:
        return "; ".join([*lines, f"{u} -= 0.1 * ({change})"])
    result = kernel.parameter("out", space, shape)
    kernel.variables.append(result)
    return "; ".join([*lines, f"{result.name} = {change}"])
