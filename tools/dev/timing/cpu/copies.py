"""Times the Vlasov equation, and a step on columns under points, on one thread against a copy of their fields."""

import math
import statistics
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from .process import HERE, ROOT, output_of, processor_name, progress
from .tables import markdown
from .toolchain import Toolchain


@dataclass(frozen=True)
class CopyCase:
    name: str
    program: str
    constants: tuple[str, ...]
    cells: tuple[int, ...]
    macros: tuple[str, ...] = ()
    units_in_cell: int = 1  # that the time is given for


def vlasov_case(conf_axes: int, *cells: int) -> CopyCase:
    constants = (f"-DCD={conf_axes}", f"-DVD={len(cells) - conf_axes}")
    name = f"Vlasov, {conf_axes}x{len(cells) - conf_axes}v"
    return CopyCase(name, "vlasov", constants, cells, (f"-DCONF_AXES={conf_axes}",))


def columns_case(levels: int, side: int) -> CopyCase:
    return CopyCase(f"Columns, {levels} levels", "atmosphere", (f"-DNZ={levels}",), (side, side), (), 16 * levels)


COPY_CASES = [
    vlasov_case(1, 1024, 1024),
    vlasov_case(1, 128, 64, 64),
    vlasov_case(2, 16, 16, 32, 32),
    vlasov_case(1, 32, 20, 20, 20),
    columns_case(8, 256),
    columns_case(63, 96),
    columns_case(256, 48),
]


def measure_case(tools: Toolchain, case: CopyCase, repeats: int) -> dict[str, str]:
    progress(f"{case.name}: compiling and running")
    module, executable = tools.work / "copied.o", tools.work / "copy_ratio"
    start = time.perf_counter()
    output_of(tools.dgc, ROOT / f"test/programs/{case.program}.dg", *case.constants, "-o", module)
    compiling = time.perf_counter() - start
    driver = HERE / "copy_ratio.c"
    output_of(tools.cc, "-O1", f"-I{tools.work}", *case.macros, driver, module, "-o", executable, *tools.libdg)
    runs = [[float(x) for x in output_of(executable, *case.cells, OMP_NUM_THREADS=1).split()] for _ in range(repeats)]
    units = math.prod(case.cells) * case.units_in_cell
    return {
        "Case": case.name,
        "Cells": " x ".join(map(str, case.cells)),
        "ns each": f"{statistics.median(1e9 * ours / units for ours, _ in runs):.1f}",
        "Time / a copy": f"{statistics.median(ours / copy for ours, copy in runs):.1f}",
        "Compiling, s": f"{compiling:.1f}",
    }


def measure_copies(build: Path, programs: list[str], repeats: int) -> str:
    """Returns the table. With no `programs` it times them all."""
    with tempfile.TemporaryDirectory(prefix="dgc-bench-") as work:
        tools = Toolchain(build, Path(work))
        rows = [measure_case(tools, case, repeats) for case in COPY_CASES if not programs or case.program in programs]
        return f"{tools.version()} on {processor_name()}\n\n{markdown(rows, 2)}"
