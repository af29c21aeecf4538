"""Times a loop with a `break`, and a table, against the same loops in scalar C, on one thread."""

import statistics
import tempfile
from pathlib import Path

from .process import HERE, output_of, processor_name, progress
from .tables import markdown
from .toolchain import Toolchain

KERNELS = ("adjust", "look_up")
ELEMENTS = {"cache": 16, "memory": 8192}
SCALAR_C = ("-O2", "-march=native", "-ffp-contract=fast", "-fno-tree-vectorize")


def compile_timer(tools: Toolchain) -> Path:
    module, executable = tools.work / "physics.o", tools.work / "physics_time"
    output_of(tools.dgc, HERE / "physics.dg", "-o", module)
    source = HERE / "physics_time.c"
    output_of(tools.cc, *SCALAR_C, f"-I{tools.work}", source, module, "-o", executable, *tools.libdg, "-lm")
    return executable


def row_of(samples: list[str]) -> dict[str, str]:
    """Each sample has the kernel's time and the C's."""
    times = [(float(ours), float(theirs)) for ours, theirs in map(str.split, samples)]
    columns = zip(*((ours, theirs, theirs / ours) for ours, theirs in times), strict=True)
    medians = (f"{statistics.median(column):.2f}" for column in columns)
    return dict(zip(("ns/point", "In scalar C", "Speed-up"), medians, strict=True))


def measure_physics(build: Path, sizes: list[str], repeats: int, seconds: float) -> str:
    """Returns the table. With no `sizes` it times them all."""
    rows = []
    with tempfile.TemporaryDirectory(prefix="dgc-bench-") as work:
        tools = Toolchain(build, Path(work))
        timer = compile_timer(tools)
        for size in sizes or ELEMENTS:
            for air in ("smooth", "scattered", "sparse"):
                progress(f"{air}, in {size}: running")
                runs = [output_of(timer, ELEMENTS[size], air, seconds, OMP_NUM_THREADS=1) for _ in range(repeats)]
                for line, kernel in enumerate(KERNELS):
                    samples = [run.splitlines()[line] for run in runs]
                    rows.append({"Kernel": kernel, "Data": f"{air}, in {size}", **row_of(samples)})
        rows.sort(key=lambda row: row["Kernel"])
        return f"{tools.version()} on {processor_name()}\n\n{markdown(rows, 2)}"
