"""Loops with a `break`, and indices that depend on the data."""

from typing import TYPE_CHECKING

from .places import UNIFORM

if TYPE_CHECKING:
    from .kernels import Kernel

# A loop that needs its variable as a constant is unrolled. So through `known`, the interpreter is given another form of
# the loop than the compiler is (levels.py).
BREAKING_FUNCTIONS = """\
fn known(k) = if UNROLLED { len(range(k)) } else { k }
fn root(a) {
    var x = 1 + a
    for turn in range(1000) {
        let change = (x - a / x) / 2
        x -= change
        if sum(change^2) < 1e-3 { break }
    }
    return x
}
fn doublings(p) {
    if p < 0 { return -1 }
    var y = sqrt(abs(p))
    var count = 0
    for turn in range(1000000) {
        if y > 5 { break }
        y *= 1.5 + p / 8
        count += 1
    }
    return count
}
fn wander(x, s) {
    var y = x
    var was_low = s < 0
    for i in range(1, 9, 2) {
        for j in range(3) {
            y = y / 2 + known(i) / 4 + if was_low { sin(s) } else { j }
            if sum(y) > 1.7 + s { break }
        }
        was_low = sum(y) < 1.1
        if known(i) > 5 * s { y += 1; break } else if i == 5 { break }
        y -= log_mean(1 + s^2, 2 + i)
    }
    return y
}
fn bin(s) = min(floor(2 * abs(s)), 3)
const heights = [0.3, -1.2, 2.5, 0.7, 1.9]
const sheet = [[i / 3 - j^2 / 5 + 0.1 for j in range(5)] for i in range(4)]
fn first_above(s) {
    var found = -1
    for height in heights { if height > s { found = height; break } }
    return found
}"""

# As in expressions.py. The tensor w is a real[4, 2].
BREAKING = [
    *["root(1 + {x}^2)", "if {r} {{ root(2 + sin({x})) }} else {{ {a} }}", "{x} * doublings({p})"],
    *["wander({x}, {s})", "if {r} {{ {a} }} else {{ wander({x}, {p}) }}", "{x} + first_above({s})"],
    *["{x} * heights[bin({s})] + heights[bin({s}) + 1]", "{x} + heights[floor(4 * {p})]", "{x} - heights[{p}]"],
    *["{x} + sheet[bin({s}), bin({p})]", "{x} * sum(sheet[bin({p})])", "{x} + sheet[bin({p})][::-1][bin({s})]"],
    *["{x} + sheet[2, bin({s})]", "{x} * {w}[bin({s}), 1]", "{x} + {w}[::-1, 0][floor(3 * {p})]"],
    *["{x} + {w}[bin({s})][min(bin({p}), 1)]", "[{x}, {x} + {a}, 2 * {x}, -{x}][bin({s})]"],
]


def loop(kernel: "Kernel") -> str:
    """Its condition is at a place that holds wherever it assigns."""
    random, first = kernel.random, kernel.writable()
    place = random.choice(kernel.places_within(first.place.of_scalars) + [first.place.of_scalars] * 3)
    targets = [each for each in kernel.variables if each.is_writable and place.holds_at(each.place)] + [first]
    outer_operators, kernel.operators_left = kernel.operators_left, int(kernel.chance(0.3))
    body = [kernel.assignment(random.choice(targets)) for _ in range(random.choice([1, 2, 3]))]
    for _ in range(random.choice([1, 1, 2])):
        condition = random.choice(
            [kernel.condition_within(place, 1)] * 5 + [kernel.condition_within(UNIFORM, 0), "k == 1"]
        )
        before = f"{kernel.assignment(first)}; " * kernel.chance(0.3)
        body.insert(random.randint(0, len(body)), f"if {condition} {{ {before}break }}")
    kernel.operators_left = outer_operators
    text = f"for turn in range(3) {{ let k = {random.choice(['known(turn)', 'turn'])}; {'; '.join(body)} }}"
    if kernel.chance(0.3):
        return f"if {kernel.condition_within(place, 0)} {{ {text}; {kernel.assignment(first)} }}"
    return text
