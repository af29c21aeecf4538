"""Times the split form on one thread, with and without shock capturing, on a box and on displaced hexes."""

import re
import statistics
import tempfile
from pathlib import Path

from .boxmesh import PERTURBATION, write_box
from .cases import DEFAULT, Case, Variant
from .process import BenchError, output_of, processor_name, progress
from .results import Timing
from .tables import markdown
from .toolchain import Timer, Toolchain

CASE = Case("split_euler", "hex", 3)
CELLS = 32  # along a side, for 2 million nodes
CAPTURING = Variant("shock capturing", ("-DMOST=0.5",))


def ns_per_node(timer: Timer | None, mesh: Path, seconds: float) -> float:
    assert timer
    timing = Timing()
    timer.sample(timing, mesh, 1, seconds)
    return timing.samples_ns_per_dof[0] * CASE.variables


def ns_of_peer(peer: Path) -> float:
    found = re.search(r"([0-9.]+) ns per node", output_of(peer.resolve()))
    if not found:
        raise BenchError(f"{peer} did not print a time in 'ns per node'")
    return float(found[1])


def measure_split(build: Path, peer: Path | None, repeats: int, seconds: float) -> str:
    """Returns the table. The programs take turns, and ratios are taken within each turn."""
    rows = []
    with tempfile.TemporaryDirectory(prefix="dgc-bench-") as work:
        tools, mesh = Toolchain(build, Path(work)), Path(work) / "box.msh"
        timers = [tools.compile_timer(CASE, each, Path(work) / each.name) for each in (DEFAULT, CAPTURING)]
        for name, most_shift in (("box", 0), ("displaced", PERTURBATION)):
            progress(f"{name}: meshing and running")
            write_box(mesh, CASE.shape, CELLS, False, most_shift)
            samples = []
            for _ in range(repeats):
                plain, capturing = (ns_per_node(timer, mesh, seconds) for timer in timers)
                samples.append((plain, capturing / plain, *([plain / ns_of_peer(peer)] if peer else [])))
            medians = (f"{statistics.median(column):.2f}" for column in zip(*samples, strict=True))
            columns = ("ns/node", "With shock capturing, times that", "Time / peer on a box")
            rows.append({"Mesh": name, **dict(zip(columns, medians, strict=False))})
        return f"{tools.version()} on {processor_name()}\n\n{markdown(rows, 1)}"
