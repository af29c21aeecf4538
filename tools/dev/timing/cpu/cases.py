"""What is timed."""

from dataclasses import dataclass

EQUATIONS = {"euler": "Euler", "navier_stokes": "Navier-Stokes"}
DIMENSIONS = {"quad": 2, "tri": 2, "hex": 3, "tet": 3}
TABLE = [("hex", 2), ("hex", 3), ("hex", 4), ("hex", 6), ("tet", 3), ("quad", 3), ("tri", 3)]


@dataclass(frozen=True)
class Case:
    equation: str
    shape: str
    order: int

    def __str__(self) -> str:
        return f"{EQUATIONS[self.equation]}, {self.shape} P={self.order}"

    @property
    def variables(self) -> int:
        return DIMENSIONS[self.shape] + 2

    def cells_per_side(self, dof: float) -> int:
        """Of the box that has about this many degrees of freedom."""
        n = self.order + 1
        points_per_cell = {"quad": n**2, "tri": n * (n + 1), "hex": n**3, "tet": n * (n + 1) * (n + 2)}[self.shape]
        side: float = (dof / points_per_cell / self.variables) ** (1 / DIMENSIONS[self.shape])
        return max(3, round(side))


@dataclass(frozen=True)
class Variant:
    """One way to run a case with dgc."""

    name: str
    flags: tuple[str, ...] = ()
    kernel: str = "rhs"
    is_shuffled: bool = False


DEFAULT = Variant("dgc")
STAGE = Variant("Runge-Kutta stage", kernel="stage")
SHUFFLED = Variant("shuffled, rotated mesh", is_shuffled=True)
SWITCHES = [
    Variant(flag, (flag,))
    for flag in (
        "--broadcast-fusion=off",
        "--gradient-fusion=on",
        "--gradient-fusion=off",
        "--cache-blocking=off",
        "-O0",
        "--fast-math",
    )
]
