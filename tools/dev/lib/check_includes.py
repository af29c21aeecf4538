"""Checks that a file of the dialect or the passes includes only its own folder, and the layers below it."""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
INCLUDE_PATH = ["passes", "dialect", "runtime"]

# From the bottom up. Folders on one line may not include each other.
LAYERS = [
    ["runtime/base", "runtime/element", "runtime/plan", "runtime/plan/geometry"],
    ["dialect/support"],
    ["dialect", "dialect/cpp"],
    ["passes/graphs", "passes/matrices"],
    ["passes/analysis"],
    ["passes"],
    ["passes/transforms/*"],
    ["passes/transforms", "passes/lowering"],
    ["passes/to_openmp", "passes/to_gpu"],
]
MUTUAL = {"dialect", "dialect/cpp"}  # the verifiers, in C++, call checks that are in C


def layer_of(folder: str) -> int | None:
    return next((k for k, layer in enumerate(LAYERS) if any(Path("/", folder).match(f"/{x}") for x in layer)), None)


def faults_in(path: Path) -> list[str]:
    own = path.parent.relative_to(ROOT).as_posix()
    if not own.startswith(("dialect", "passes")):
        return []
    faults = []
    for name in re.findall(r'^#include "(.+\.h)"', path.read_text(), re.MULTILINE):
        places = [path.parent / name, *(ROOT / folder / name for folder in INCLUDE_PATH)]
        other = next((each.parent.relative_to(ROOT).as_posix() for each in places if each.exists()), own)
        lower, upper = layer_of(other), layer_of(own)
        if other != own and {own, other} != MUTUAL and (lower is None or upper is None or lower >= upper):
            faults.append(f"{path.relative_to(ROOT)}: includes {name}, but {other} is not a layer below {own}")
    return faults


if __name__ == "__main__":
    sys.exit("\n".join(fault for name in sys.argv[1:] for fault in faults_in(Path(name).resolve())) or None)
