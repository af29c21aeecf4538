"""Takes the measurements. The programs of a case take turns, so that a slow spell of the machine hits them alike."""

import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from .boxmesh import write_box
from .cases import Case, Variant
from .peer import PyFR
from .process import processor_name, progress
from .results import Results, Roofline, Row, Timing
from .toolchain import Toolchain


@dataclass
class Agenda:
    """What to time, and for how long."""

    cases: list[Case]
    variants: list[Variant]
    threads: list[int]
    dof: float
    repeats: int
    seconds: float
    with_pyfr: bool


def measure_case(
    case: Case, agenda: Agenda, tools: Toolchain, other: Toolchain | None, rooflines: dict[int, Roofline], work: Path
) -> list[Row]:
    progress(f"{case}: meshing and compiling")
    meshes = {v.is_shuffled: work / ("shuffled.msh" if v.is_shuffled else "regular.msh") for v in agenda.variants}
    for is_shuffled, path in meshes.items():
        write_box(path, case.shape, case.cells_per_side(agenda.dof), is_shuffled)
    timers = {v: timer for i, v in enumerate(agenda.variants) if (timer := tools.compile_timer(case, v, work / str(i)))}
    others = {
        v: other.compile_timer(case, v, work / f"other-{i}")
        for i, v in enumerate(timers)
        if other and other.knows(v.flags)
    }
    pyfr = PyFR(case, meshes[False], tools.cc) if agenda.with_pyfr else None

    rows = [Row(case, threads, roofline) for threads, roofline in rooflines.items()]
    for repeat in range(agenda.repeats):
        progress(f"{case}: run {repeat + 1} of {agenda.repeats}")
        for row in rows:
            for variant, timer in timers.items():
                timing = row.timings.setdefault(variant.name, Timing())
                row.dof = timer.sample(timing, meshes[variant.is_shuffled], row.threads, agenda.seconds)
                if other_timer := others.get(variant):
                    its_own = Timing(samples_ns_per_dof=timing.beside_ns_per_dof)
                    other_timer.sample(its_own, meshes[variant.is_shuffled], row.threads, agenda.seconds)
        if pyfr:
            pyfr.sample(rows, agenda.seconds)
    return rows


def measure(agenda: Agenda, build: Path, beside: Path | None) -> Iterator[Results]:
    """Yields the results so far after each case."""
    with tempfile.TemporaryDirectory(prefix="dgc-bench-") as work:
        tools = Toolchain(build, Path(work))
        other = Toolchain(beside, Path(work)) if beside else None
        results = Results(processor_name(), tools.version())
        progress("Measuring the roofline")
        rooflines = {threads: tools.measure_roofline(threads, agenda.seconds) for threads in agenda.threads}
        for case in agenda.cases:
            with tempfile.TemporaryDirectory(dir=work) as folder:
                results.rows += measure_case(case, agenda, tools, other, rooflines, Path(folder))
            yield results
