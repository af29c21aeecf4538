"""Times kernels on sets against a copy of the bytes that they must move, with data far beyond the caches."""

import json
import statistics
import tempfile
from dataclasses import dataclass
from pathlib import Path

from .process import HERE, ROOT, output_of, processor_name, progress
from .tables import markdown, threads_in_words
from .toolchain import Toolchain

BYTES_MOVED = 600e6  # by one call
VELOCITY_CELLS = 256


@dataclass(frozen=True)
class SetCase:
    """A call to a kernel of test/programs, in the macros of set_time.c."""

    name: str
    program: str
    kernel: str
    arguments: str
    sizes: str = "items"  # the counts of the sets; the sweeps must run over `items` of them
    flags: tuple[str, ...] = ()
    idle_externs: tuple[str, ...] = ()


def fields(space: str, *components: int) -> str:
    return ", ".join(f"FIELD({space}, {count})" for count in components)


def phase_space_case(name: str, kernel: str, *arguments: str) -> SetCase:
    sizes = f"items / {VELOCITY_CELLS}, {VELOCITY_CELLS}"
    return SetCase(f"{name}, 2x2v", "kinetic", kernel, ", ".join(arguments), sizes, ("-DCD=2", "-DVD=2"))


def hex_case(name: str, order: int, weights: int) -> SetCase:
    arguments = f"FIELD(N, 1), FIELD(Q, {weights}), FIELD(N, 1)"
    return SetCase(f"{name}, hex P={order}", "mass_and_poisson", name.lower(), arguments, flags=(f"-DP={order}",))


SET_CASES = [
    SetCase("update", "broadcast", "update", fields("Cells", 1, 1)),
    SetCase("polynomial", "broadcast", "polynomial", fields("Cells", 1, 1, 1)),
    SetCase("plume", "column", "plume", fields("C", 1, 1, 1, 1, 1) + ", 0.4"),
    SetCase("tridiagonal solve", "column", "solve", fields("C", 1, 1, 1, 1, 1)),
    SetCase(
        "ETDRK4 step, less its transforms",
        "spectral",
        "step",
        fields("Modes", 2, 1, 1, 1, 1, 3) + ", 0.0",
        sizes="items, items",
        idle_externs=("fft", "ifft"),
    ),
    phase_space_case("weak product", "multiply", fields("X", 1), fields("Z", 1, 1)),
    phase_space_case("three moments", "moments", fields("Z", 1), fields("Vel", 2, 2), fields("X", 1, 2, 1)),
    phase_space_case("Maxwellian", "maxwellian", fields("X", 1, 2, 1), fields("Vel", 2, 2), fields("Z", 1)),
    *(hex_case(name, order, weights) for name, weights in (("mass", 1), ("Poisson", 6)) for order in (3, 6)),
    SetCase("mass on plain arrays, hex P=2", "own_matrices", "apply_mass", "PLAIN(N, 1), PLAIN(Q, 1), PLAIN(N, 1)"),
]


@dataclass
class Subject:
    executable: Path
    sweeps: int
    bytes_per_item: int

    def ns_per_item(self, threads: int, seconds: float) -> float:
        """On as many items as move the same bytes, since -O0 may move a hundred times more for each."""
        items = round(BYTES_MOVED / self.bytes_per_item / VELOCITY_CELLS) * VELOCITY_CELLS
        return 1e9 * float(output_of(self.executable, items, seconds, OMP_NUM_THREADS=threads)) / items


def call_macros(case: SetCase) -> list[str]:
    idle = " ".join(f"IDLE({name})" for name in case.idle_externs)
    macros = {"KERNEL": f"subject_{case.kernel}", "SIZES": case.sizes, "ARGUMENTS": case.arguments}
    return [*(f"-D{name}={value}" for name, value in macros.items()), f"-DIDLE_EXTERNS={idle}"]


def compile_subject(tools: Toolchain, case: SetCase, folder: Path, *flags: str) -> Subject:
    folder.mkdir()
    module, executable = folder / "subject.o", folder / "set_time"
    program = ROOT / f"test/programs/{case.program}.dg"
    report = json.loads(output_of(tools.dgc, program, *case.flags, *flags, "--report=json", "-o", module))
    kernel = next(each for each in report["kernels"] if each["name"] == case.kernel)
    macros = call_macros(case)
    output_of(tools.cc, "-O1", f"-I{folder}", *macros, HERE / "set_time.c", module, "-o", executable, *tools.libdg)
    return Subject(executable, kernel["sweeps"], kernel["bytes_per_item"])


def measure_row(
    tools: Toolchain, name: str, subjects: list[Subject], threads: int, repeats: int, seconds: float
) -> dict[str, str]:
    """The copy, the kernel, that at -O0 and any other build's take turns. Ratios are taken within each turn."""
    fused = subjects[0]
    samples = []
    for _ in range(repeats):
        copy = tools.measure_roofline(threads, seconds).copy_gb_per_s
        ours, apart, *other = (each.ns_per_item(threads, seconds) for each in subjects)
        speed = fused.bytes_per_item / ours
        samples.append((ours, speed, speed / copy, apart / ours, *(ours / each for each in other)))
    time, speed, of_copy, gain, *over_other = (statistics.median(column) for column in zip(*samples, strict=True))
    return {
        "Kernel": name,
        "Sweeps": str(fused.sweeps),
        "B/item": str(fused.bytes_per_item),
        "ns/item": f"{time:.2f}",
        "GB/s": f"{speed:.1f}",
        "Of a copy": f"{of_copy:.0%}",
        "Speed-up over -O0": f"{gain:.2f}",
        **({"Time / other build": f"{over_other[0]:.2f}"} if over_other else {}),
    }


def measure_sets(
    build: Path, beside: Path | None, kernels: list[str], thread_counts: list[int], repeats: int, seconds: float
) -> str:
    """Returns the tables. With no `kernels` it times them all."""
    rows: dict[int, list[dict[str, str]]] = {threads: [] for threads in thread_counts}
    with tempfile.TemporaryDirectory(prefix="dgc-bench-") as work:
        tools = Toolchain(build, Path(work))
        for number, case in enumerate(SET_CASES):
            if kernels and case.kernel not in kernels:
                continue
            progress(f"{case.name}: compiling and running")
            subjects = [
                compile_subject(tools, case, Path(work) / f"{number}"),
                compile_subject(tools, case, Path(work) / f"{number}-O0", "-O0"),
            ]
            if beside:
                subjects.append(compile_subject(Toolchain(beside, Path(work)), case, Path(work) / f"{number}-other"))
            for threads, table in rows.items():
                table.append(measure_row(tools, case.name, subjects, threads, repeats, seconds))
        tables = [f"{threads_in_words(threads)}:\n\n{markdown(table, 1)}" for threads, table in rows.items()]
        return "\n\n".join([f"{tools.version()} on {processor_name()}", *tables])
