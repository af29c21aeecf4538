"""Runs other programs, tells of progress, and names the processor."""

import os
import platform
import re
import shlex
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[3]


class BenchError(Exception):
    """Ends the benchmark with this sentence."""


def output_of(*command: str | Path | float, **environment: str | Path | int) -> str:
    """Returns what the command prints. Its messages are shown only if it fails."""
    words = [str(word) for word in command]
    variables = os.environ | {name: str(value) for name, value in environment.items()}
    done = subprocess.run(words, env=variables, capture_output=True, text=True, check=False)
    if done.returncode:
        raise BenchError(f"status {done.returncode} from {shlex.join(words)}\n{done.stderr.rstrip()}")
    return done.stdout


def progress(words: str) -> None:
    print(words, file=sys.stderr, flush=True)


def processor_name() -> str:
    names = re.findall(r"^model name\s*: (.+)$", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    return str(names[0]) if names else platform.machine()
