"""Takes the measurements. The programs of a case take turns, so that a slow spell of the machine hits them alike."""

import platform
import re
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from .boxmesh import write_box
from .cases import Case, Variant
from .peer import PyFR
from .results import Results, Roofline, Row, Timing
from .toolchain import Toolchain


@dataclass
class Plan:
    cases: list[Case]
    variants: list[Variant]
    threads: list[int]
    dof: float
    repeats: int
    seconds: float
    with_pyfr: bool


def progress(words: str) -> None:
    print(words, file=sys.stderr, flush=True)


def processor_name() -> str:
    names = re.findall(r"^model name\s*: (.+)$", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    return str(names[0]) if names else platform.machine()


def measure_case(case: Case, plan: Plan, tools: Toolchain, rooflines: dict[int, Roofline], work: Path) -> list[Row]:
    progress(f"{case}: meshing and compiling")
    meshes = {v.is_shuffled: work / ("shuffled.msh" if v.is_shuffled else "regular.msh") for v in plan.variants}
    for is_shuffled, path in meshes.items():
        write_box(path, case.shape, case.cells_per_side(plan.dof), is_shuffled)
    timers = {v: timer for i, v in enumerate(plan.variants) if (timer := tools.compile_timer(case, v, work / str(i)))}
    pyfr = PyFR(case, meshes[False], tools.cc) if plan.with_pyfr else None

    rows = [Row(case, threads, roofline) for threads, roofline in rooflines.items()]
    for repeat in range(plan.repeats):
        progress(f"{case}: run {repeat + 1} of {plan.repeats}")
        for row in rows:
            for variant, timer in timers.items():
                timing = row.timings.setdefault(variant.name, Timing())
                row.dof = timer.sample(timing, meshes[variant.is_shuffled], row.threads, plan.seconds)
        if pyfr:
            pyfr.sample(rows, plan.seconds)
    return rows


def measure(plan: Plan, build: Path) -> Iterator[Results]:
    """Yields the results so far after each case."""
    with tempfile.TemporaryDirectory(prefix="dgc-bench-") as work:
        tools = Toolchain(build, Path(work))
        results = Results(processor_name(), tools.version())
        progress("Measuring the roofline")
        rooflines = {threads: tools.measure_roofline(threads, plan.seconds) for threads in plan.threads}
        for case in plan.cases:
            with tempfile.TemporaryDirectory(dir=work) as folder:
                results.rows += measure_case(case, plan, tools, rooflines, Path(folder))
            yield results
