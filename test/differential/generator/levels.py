"""Random loops over the levels of a column."""

from .expressions import Variable
from .places import UNIFORM

# The front end decides which loops stay loops. So that the interpreter does not inherit its mistakes, it is given the
# program with UNROLLED set: a loop over the rows of a matrix is never a recurrence.
TURNS = """\
const UNROLLED = false
fn turns(r) = if UNROLLED { reshape(r, len(r), 1) } else { r }"""


def level_of(column, level):
    column.uses += 1
    return Variable(f"level({column.name}, {level})", column.place.columns, column.shape, column.is_writable)


def columns(kernel, place):
    """The variables on these levels, of which the first is writable."""
    if not any(each.place is place and each.is_writable for each in kernel.variables) or kernel.chance(0.3):
        kernel.variables.append(kernel.parameter("inout", place, kernel.shape(place)))
    if kernel.chance(0.5):
        kernel.variables.append(kernel.parameter("in", place, kernel.shape(place)))
    known = [each for each in kernel.variables if each.place is place]
    kernel.random.shuffle(known)
    return sorted(known, key=lambda each: not each.is_writable)


def turn_statement(kernel, targets):
    random = kernel.random
    statement = kernel.assignment(random.choice(targets))
    if kernel.chance(0.25):
        on_turn = random.choice(["k == 1", "k < 3", "k % 2 == 0", "k > 0"])
        condition = random.choice([on_turn, kernel.condition_within(targets[0].place, 0)])
        return f"if {condition} {{ {statement} }}" + f" else {{ {kernel.assignment(targets[0])} }}" * kernel.chance(0.5)
    return statement


def loop(kernel, place, levels, visible, targets):
    random, outer_operators = kernel.random, kernel.operators_left
    table = kernel.tensor((place.height,), kernel.constant)
    visible += random.sample([Variable(name, UNIFORM, ()) for name in ("(k / 8)", f"{table}[k]")], random.randrange(3))
    if kernel.chance(0.2):
        visible.append(Variable(f"{kernel.parameter('in', UNIFORM, (place.height,)).name}[k]", UNIFORM, ()))
    kernel.variables += visible
    kernel.operators_left = kernel.chance(0.1)
    body = [turn_statement(kernel, targets) for _ in range(random.choice([1, 1, 2, 3, 5]))]
    if kernel.chance(2 * kernel.break_share):
        condition = random.choice(["k == 2", *[kernel.condition_within(place.columns, 0)] * 4])
        body.insert(random.randint(0, len(body)), f"if {condition} {{ break }}")
    kernel.variables = [each for each in kernel.variables if each not in visible]
    kernel.operators_left = outer_operators
    turns = f"turns(range({levels.start}, {levels.stop}, {levels.step}))"
    return f"for turn in {turns} {{ let k = sum(turn); {'; '.join(body)} }}"


def recurrence(kernel, place):
    random, count = kernel.random, place.height
    below, above = (random.choice([0, 1, 1, 2]) for _ in range(2))
    levels = range(below, count - above)[:: random.choice([1, 1, 1, -1, -1, 2, -3])]
    known = columns(kernel, place)
    if not levels:
        return kernel.assignment(level_of(known[0], random.randrange(-count, count)))
    indices = [f"k + {offset}" for offset in range(-below, above + 1)] * 3 + [
        "0",
        "-1",
        f"{count - 1} - k",
        "floor(k / 2)",
    ]
    visible = [level_of(random.choice(known), random.choice(indices)) for _ in range(4)]
    visible += kernel.levels_beside(place, indices)
    targets = [level_of(known[0], "k")] * 3 + [each for each in visible if each.is_writable]
    targets += [each for each in kernel.variables if each.is_writable and each.place is place.columns] * 2
    return loop(kernel, place, levels, visible, targets)


def scan(kernel, place):
    """Fills a new output from one end, each level from the one before."""
    count, shape = place.height, kernel.shape(place)
    first, step = kernel.random.choice([(0, 1), (count - 1, -1)])
    start, term = kernel.within(place.columns, shape, 1), kernel.value(place, shape, 1)
    made = kernel.parameter("out", place, shape)
    kernel.variables.append(made)
    line = f"level({made.name}, {first}) = {start}"
    if count == 1:
        return line
    body = f"level({made.name}, k) = level({made.name}, k - {step}) * {kernel.constant()} + level(term, k)"
    levels = f"range({first + step}, {first + count * step}, {step})"
    return f"let term = {term}; {line}; for turn in turns({levels}) {{ let k = sum(turn); {body} }}"
