"""Installs and runs PyFR, in an environment of its own in the user's cache."""

import json
import os
import platform
import shutil
from pathlib import Path

from .cases import Case
from .process import HERE, BenchError, output_of, progress
from .results import PYFR, Row, Timing

VERSION = "3.1"
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "dgc-peers"
ENVIRONMENT, LIBC = CACHE / "pyfr", CACHE / "libc"
NEEDS = ["python=3.12", "pip", "numpy", "h5py", "mpi4py", "openmpi", "mako", "platformdirs", "pytools", "rtree"]
SIMD_GROUPS_PER_BLOCK = {"quad": 1, "hex": 1, "tri": 4, "tet": 2}  # PyFR's fastest `n-soa`


def is_installed() -> bool:
    return (ENVIRONMENT / "ready").exists()


def install() -> None:
    if (platform.system(), platform.machine()) != ("Linux", "x86_64") or not shutil.which("micromamba"):
        raise BenchError("installing PyFR needs Linux on x86-64, and micromamba on the PATH")
    progress(f"Installing PyFR {VERSION} into {CACHE}")
    output_of("micromamba", "create", "-qy", "-p", ENVIRONMENT, "-c", "conda-forge", *NEEDS, "libxsmm=2")
    output_of("micromamba", "create", "-qy", "-p", LIBC, "-c", "conda-forge", "sysroot_linux-64=2.39")
    output_of(ENVIRONMENT / "bin/python", "-m", "pip", "install", "-q", f"pyfr=={VERSION}")
    (ENVIRONMENT / "ready").touch()


class PyFR:
    """One case, on a mesh that is imported once."""

    def __init__(self, case: Case, gmsh_file: Path, cc: str) -> None:
        self.case, self.cc, self.mesh = case, cc, gmsh_file.with_suffix(".pyfrm")
        self.python("-m", "pyfr", "import", "-t", "gmsh", gmsh_file, self.mesh)

    def python(self, *arguments: str | Path) -> str:
        # That libxsmm needs glibc 2.38, which is newer than Debian 12's, so Python starts under a loader of its own.
        libc = LIBC / "x86_64-conda-linux-gnu/sysroot/lib64"
        openmp = Path(output_of(self.cc, "-print-file-name=libomp.so.5").strip()).parent
        loader = [str(libc / "ld-linux-x86-64.so.2"), "--library-path", f"{libc}:{openmp}"]
        return output_of(
            *loader,
            ENVIRONMENT / "bin/python",
            "-B",
            *arguments,
            PYFR_XSMM_LIBRARY_PATH=ENVIRONMENT / "lib/libxsmm.so",
            OMP_NUM_THREADS=1,
            OPENBLAS_NUM_THREADS=1,
            OMPI_MCA_pml="ob1",  # one process needs no network transport
            OMPI_MCA_btl="self",
        )

    def sample(self, rows: list[Row], seconds: float) -> None:
        """Adds one run to each row. They share a process, since PyFR is slow to start."""
        request = {
            "mesh": str(self.mesh),
            "system": self.case.equation.replace("_", "-"),
            "order": self.case.order,
            "backend": {
                "cc": self.cc,
                "alignb": 64,
                "schedule": "static",
                "n-soa": SIMD_GROUPS_PER_BLOCK[self.case.shape],
            },
            "threads": [row.threads for row in rows],
            "seconds": seconds,
        }
        run = json.loads(self.python(HERE / "pyfr_rhs.py", json.dumps(request)))
        for row, ns_per_dof in zip(rows, run["ns_per_dof"], strict=True):
            if run["dof"] != row.dof:
                raise BenchError(f"{self.case}: PyFR has {run['dof']} degrees of freedom, but dgc has {row.dof}")
            timing = row.timings.setdefault(PYFR, Timing())
            timing.samples_ns_per_dof.append(ns_per_dof)
            timing.peak_bytes_per_dof = run["peak_bytes"] / run["dof"]
