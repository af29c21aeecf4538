"""A kernel of plain arithmetic that tempts a compiler to regroup. It is kept as trees, which owe nothing to dgc."""

import re

from .places import UNIFORM

INPUTS = 5
MOST_PRODUCTS = 6  # in a result, since every way of fusing them is tried
SIZES = {"f32": ["1e-19", "1e19", "3e-30", "16777216"], "f64": ["1e-160", "1e160", "3e-290", "9007199254740992"]}
CONSTANTS = ["0", "2", "0.5", "3", "49", "0.1", "(-7)"]

# In Polish notation. Each letter stands for one operand wherever it comes; c is a constant.
PATTERNS = [
    *["+ a b", "- a b", "* a b", "/ a b", "/ a c", "/ c a", "* c a", "- c a", "+ a c", "neg a"],
    *["- + a b a", "+ - a + a b b", "- + a c c", "- - a b - a d", "+ + a b d", "- a a"],
    *["+ * a b * a d", "* a + b d", "- * a b * d e", "* * c a * c b", "* c * c a", "+ * c a * c b"],
    *["+ / a d / b d", "/ / a b b", "/ * a b b", "* / a b b", "floor / a c", "sqrt + * a a * b b"],
    *["fma a b neg * a b", "copysign c - a b", "abs a"],
]
ARITY = {"neg": 1, "floor": 1, "sqrt": 1, "abs": 1, "fma": 3, "copysign": 2, **dict.fromkeys("+-*/", 2)}


def products_in(tree):
    """Division by a power of two is a product too."""
    kind, *operands = tree
    own = {tree} if kind == "*" or (kind == "/" and operands[1] in (("c", "2"), ("c", "0.5"))) else set()
    return own.union(*(products_in(each) for each in operands if kind in ARITY))


def fusions_in(tree):
    """How many choices there are to make."""
    kind, *operands = tree
    return sum(fusions_in(each) + (kind in "+-" and bool(products_in(each))) for each in operands if kind in ARITY)


class Lines:
    """A tree is (operation, operand...), ("x", index) or ("c", spelling)."""

    name = "lines"

    def __init__(self, random, world, precision):
        self.random, self.constants = random, CONSTANTS + SIZES[precision]
        self.place = random.choice([UNIFORM, *[each for each in world.places if each.kind != "modal"] * 4])
        self.names = {("x", index): f"x[{index}]" for index in range(INPUTS)}
        self.statements, self.results = [], []
        for _ in range(random.randint(3, 10)):
            self.add_statement(self.from_pattern())
        divisor = self.operand()  # of enough quotients that they share a reciprocal
        for _ in range(random.choice([0, 4, 12])):
            self.add_statement(("/", self.operand(), divisor))
        self.results = self.results or [("x", 0)]

    def operand(self):
        return self.random.choice(list(self.names))

    def from_pattern(self):
        words, letters = iter(self.random.choice(PATTERNS).split()), {"c": ("c", self.random.choice(self.constants))}

        def read():
            word = next(words)
            if word in ARITY:
                return (word, *(read() for _ in range(ARITY[word])))
            return letters.setdefault(word, self.operand())

        return read()

    def spelled(self, tree):
        kind, *operands = tree
        if tree in self.names or kind == "c":
            return self.names.get(tree, operands[0])
        parts = [self.spelled(each) for each in operands]
        if re.match(r"\w", kind):
            return f"(-{parts[0]})" if kind == "neg" else f"{kind}({', '.join(parts)})"
        return f"({parts[0]} {kind} {parts[1]})"

    def add_statement(self, tree):
        if tree in self.names or fusions_in(tree) > MOST_PRODUCTS:
            return
        name = f"t{len(self.statements)}"
        self.statements.append(f"let {name} = {self.spelled(tree)}")
        self.names[tree] = name
        if self.random.random() < 0.7:
            self.results.append(tree)

    def text(self):
        """On one line, which is never cut down."""
        body = "; ".join([*self.statements, f"y = [{', '.join(self.names[each] for each in self.results)}]"])
        place = self.place.name
        return f"kernel {self.name}(in x: {place}[{INPUTS}], out y: {place}[{len(self.results)}]) {{ {body} }}"
