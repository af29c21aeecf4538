"""Runs a compiled case under mpirun, which starts this file on each rank."""

import os
import pickle
import runpy
import subprocess
import sys
import traceback
from pathlib import Path
from random import Random

import compiled
from comparison import check_case, interpreted
from compiled import Failure
from interpreter import tables
from ranks import Ranks

OPEN_MPI = runpy.run_path(Path(__file__).parents[1] / "mpi/Inputs/open_mpi.py")["ENVIRONMENT"]
SECONDS = 300  # after which the ranks are taken to wait for each other


def check_on_ranks(case, folder, items, rank_count):
    """As check_case."""
    job, outcome = folder / "job.pickle", folder / "outcome.pickle"
    job.write_bytes(pickle.dumps((case, items, rank_count)))
    outcome.unlink(missing_ok=True)
    words = ["mpirun", "--timeout", str(SECONDS), "-n", str(rank_count), sys.executable, "-B", __file__, folder]
    done = subprocess.run(words, env=OPEN_MPI | os.environ, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    result = pickle.loads(outcome.read_bytes()) if outcome.exists() else None
    if isinstance(result, str):
        raise Failure(f"{result} (on {rank_count} ranks)")
    if done.returncode:
        raise Failure(f"mpirun -n {rank_count} ended with status {done.returncode}:\n{done.stderr[-2000:]}")
    return result


def report(folder, rank, result):
    """Several ranks may fail at once."""
    (folder / f"outcome.{rank}").write_bytes(pickle.dumps(result))
    (folder / f"outcome.{rank}").replace(folder / "outcome.pickle")


def run_rank(folder):
    case, items, rank_count = pickle.loads((folder / "job.pickle").read_bytes())
    tables.library = compiled.load_runtime(folder)
    rank = compiled.libdg.start_ranks()
    try:
        module = interpreted(case, folder, items)
        counts = check_case(case, folder, Ranks(module, Random(f"parts {case.seed}"), rank, rank_count))
    except Exception as error:
        report(folder, rank, str(error) if isinstance(error, Failure) else traceback.format_exc())
        os._exit(1)  # mpirun ends the others
    compiled.libdg.MPI_Finalize()
    if rank == 0:
        report(folder, rank, counts)


if __name__ == "__main__":
    run_rank(Path(sys.argv[1]))
