"""Prints the counts of the benchmark's kernels as a Markdown table, alone or beside earlier counts."""

import argparse
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from cpu.process import BenchError
from cpu.tables import markdown

from .measure import TABLES, Counts, Table, calls, measure

# Any change to the lowering moves a few instructions and spills. The other counts move only with the shape of the work.
ALLOWED_RISE = {"Instructions": 0.02, "Stores": 0.02}


def read_table(path: Path, names: str) -> Table:
    lines = [re.split(r" *\| *", line)[1:-1] for line in path.read_text().splitlines() if line.startswith("|")]
    try:
        (_, *columns), _, *rows = lines
        table = {name: dict(zip(columns, map(float, cells), strict=True)) for name, *cells in rows}
    except ValueError:
        raise BenchError(f"{path} is not a table of counts") from None
    return {name: counts for name, counts in table.items() if re.search(names, name)}


def cells(counts: Counts, earlier: Counts) -> Iterator[tuple[str, str]]:
    for column, count in counts.items():
        before = earlier.get(column, count)
        yield column, f"{count:.12g}" if before == count else f"{before:.12g} -> {count:.12g}"


def faults(table: Table, earlier: Table) -> Iterator[str]:
    yield from (f"{name}: it is no longer counted" for name in earlier if name not in table)
    for name, counts in table.items():
        if counts.keys() != earlier.get(name, {}).keys():
            yield f"{name}: it has no such earlier counts"
            continue
        for column, before in earlier[name].items():
            if counts[column] > before * (1 + ALLOWED_RISE.get(column, 0)):
                yield f"{name}: {column.lower()} rose from {before:.12g} to {counts[column]:.12g}"


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="tools/dev/counts", description=__doc__, allow_abbrev=False)
    add = parser.add_argument
    add("table", choices=TABLES, help="the plan for x86-64-v3, what its code executes, or both for sm_90")
    add("--build", type=Path, metavar="DIR", help="use this build as it is (default: bring build/ up to date)")
    add("--beside", type=Path, metavar="PATH", help="another build, or a table printed earlier; no count may exceed it")
    add("--matching", default="", metavar="REGEX", help="only the kernels whose names have this")
    return parser.parse_args()


def compare(options: argparse.Namespace) -> list[str]:
    """Prints the table, and returns the faults."""
    chosen = [call for call in calls() if re.search(options.matching, call.name)]
    if not chosen:
        raise BenchError(f"no kernel's name has '{options.matching}'")
    earlier: Table = {}
    if options.beside and options.beside.is_dir():
        earlier = measure(options.beside, options.table, chosen)
    elif options.beside:
        earlier = read_table(options.beside, options.matching)
    table = measure(options.build, options.table, chosen)
    print(markdown([{"Kernel": name, **dict(cells(table[name], earlier.get(name, {})))} for name in table], 1))
    found = list(faults(table, earlier)) if options.beside else []
    if found and options.beside.is_file():
        found.append(f"If that is meant, renew the table: tools/dev/counts {options.table} > {options.beside}")
    return found


if __name__ == "__main__":
    try:
        sys.exit("\n".join(compare(parse_arguments())) or 0)
    except (BenchError, OSError, re.error) as error:
        sys.exit(f"counts: {error}")
