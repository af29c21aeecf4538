"""Random products of sets with modal bases, and the expressions on them."""

from interpreter.modal import modal_basis

LINEAR = [
    *["{x} + {a}", "{x} - {a}", "{s} * {x}", "{c} * {x} + {a}", "-{x}", "{x} / (1 + {s}^2)"],
    *["if {if} {{ {x} }} else {{ {a} }}", "if {if} {{ {x} }} else {{ 0 * {x} }}"],
]


def add_basis(world, name, domain, dim):
    family, order = (
        world.random.choice(["serendipity", "serendipity", "tensor"]),
        world.random.randint(1, [3, 3, 2, 1][dim - 1]),
    )
    extents = (len(modal_basis(family, dim, order).indices),)
    space = world.add_space(name, "modal", domain, f"modal({domain.name}, {family}({dim}, {order}))", extents=extents)
    space.axes = dim
    return space


def add_product(world, suffix):
    random = world.random
    sets = [
        world.add_domain(f"{letter}{suffix}", f"set {letter}{suffix}", extents=(1,))
        for letter in random.choice(["EF", "EF", "EGF"])
    ]
    factors = list(sets)
    if len(sets) == 3 and random.random() < 0.5:
        factors.append(
            world.add_domain(f"H{suffix}", f"set H{suffix} = G{suffix} * F{suffix}", extents=(1,), factors=sets[1:])
        )
    spelling = " * ".join(each.name for each in sets)
    product = world.add_domain(f"P{suffix}", f"set P{suffix} = {spelling}", extents=(1,), factors=factors)
    if random.random() < 0.2:
        world.add_points(suffix, product)
        return
    first, last = random.choice([(1, 1), (1, 1), (1, 2), (2, 1), (2, 2)])
    wanted = [
        ("Z", product, first + last, 1),
        ("X", sets[0], first, 0.8),
        ("Y", factors[-1], last, 0.3),
        ("U", product, first + last, 0.2),
    ]
    degree = random.randrange(8 if first + last < 4 else 4)
    for letter, domain, dim, chance in wanted:
        if random.random() < chance:
            space = add_basis(world, letter + suffix, domain, dim)
            if random.random() < (0.8 if letter == "Z" else 0.2):
                samples = world.add_space(
                    f"Q{space.name}", "samples", domain, f"quadrature({space.name}, degree = {degree})", space
                )
                samples.axes = samples.dim = dim


def is_within(part, whole):
    """Whether the axes of `part`, if it has any, are among those of `whole`."""
    return bool(whole.axes) and (part.axes or part.kind == "items") and part.domain.holds_at(whole)


def integrals(maker, place, shape):
    """Onto a uniform value, a set, or a space on a factor."""
    wholes = [each for each in maker.world.places if each.axes and (not place.domain or is_within(place, each))]
    rest = f", {place.name}" if place.domain else ""
    return [maker.applied(f"integral({{}}{rest})", each, shape) for each in wholes if each is not place] * 2


def onto_samples(maker, place, shape):
    parts = [each for each in maker.world.places if each.axes and each is not place and is_within(each, place)]
    return [maker.applied(f"interp({{}}, {place.name})", each, shape) for each in parts] * 2 + integrals(
        maker, place, shape
    )


def onto_modal(maker, place, shape):
    parts = [each for each in maker.world.places if is_within(each, place)]
    weight = maker.random.choice([each for each in parts if each.kind == "modal"])
    shapes = maker.random.choice([(shape, shape), (shape, ()), ((), shape)])

    def product(depth):
        return f"weak_product({maker.value(weight, shapes[1], depth)}, {maker.value(place, shapes[0], depth)})"

    def quotient(depth):
        divisor = maker.value(weight, shapes[1], 0)
        if maker.chance(0.7):
            divisor = f"project({maker.tensor(shapes[1], lambda: '2')}, {weight.name}) + 0.1 * {divisor}"
        return f"weak_quotient({maker.value(place, shapes[0], depth)}, {divisor})"

    sources = [each for each in parts if each is not place and (each.axes or maker.chance(0.3))]
    projections = [maker.applied(f"project({{}}, {place.name})", each, shape) for each in sources]
    return (
        [product, product]
        + [quotient] * 2 * (place.extents[0] <= 20)
        + projections * 2
        + integrals(maker, place, shape)
    )
