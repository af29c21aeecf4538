"""Configures lit. A test is any file with RUN lines outside the folders named `Inputs`, `programs` and `reference`."""

import os
import pathlib
import platform

import lit.formats


def processor_features():
    if platform.machine() != "x86_64":
        return set()
    return {"x86-64"} | {"avx2", "avx512f"} & set(pathlib.Path("/proc/cpuinfo").read_text().split())


def configure(config, source, build, llvm_tools, cc):
    config.name = "dgc"
    config.test_format = lit.formats.ShTest(execute_external=True)
    config.suffixes = [".c", ".dg", ".mlir", ".test"]
    config.excludes = ["Inputs", "programs", "reference"]
    config.available_features |= processor_features()
    config.test_source_root = f"{source}/test"
    config.test_exec_root = f"{build}/test"
    config.environment["PATH"] = os.pathsep.join([f"{build}/bin", llvm_tools, os.environ["PATH"]])
    config.environment["PKG_CONFIG_PATH"] = f"{build}/lib/pkgconfig"
    # Tests run side by side, so a waiting thread must give up its core.
    config.environment["OMP_NUM_THREADS"] = "2"
    config.environment["OMP_WAIT_POLICY"] = "passive"
    warnings = "-Wall -Wextra -Werror -Wno-missing-field-initializers"
    config.substitutions += [
        ("%{run}", f'bash {source}/test/Inputs/run.sh %t "%{{dgc}}" "%{{cc}}"'),
        ("%{dgc}", "dgc --target=openmp"),  # for every module that is run
        ("%{cc}", f"{cc} -std=c17 -D_GNU_SOURCE -O1 {warnings} -I{source}/test -I{source}/runtime"),
        ("%{libdg}", "$(pkg-config --cflags --libs dg)"),
        ("%{programs}", f"{source}/test/programs"),
        ("%{root}", source),
        ("%{python}", f"{build}/venv/bin/python"),
    ]
