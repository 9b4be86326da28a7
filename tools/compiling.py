"""Compiles a tool's Cython for this machine. It needs Unix, and gcc or clang."""

import fcntl
import sys
from importlib import import_module
from pathlib import Path
from types import ModuleType

from Cython.Build import cythonize
from setuptools import Distribution, Extension

ROOT = Path(__file__).resolve().parents[1]
BUILD = ROOT / "build" / "fit"
CORE = ROOT / "src" / "deminer" / "_kernel" / "core"
FLAGS = "-O3 -g0 -march=native -fno-wrapv -fno-math-errno -fno-trapping-math -ffp-contract=off"


def compiled(source: Path) -> ModuleType:
    BUILD.mkdir(parents=True, exist_ok=True)
    with (BUILD / f"{source.stem}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # Processes that start together would share the files.
        _build(source)
    if str(BUILD) not in sys.path:
        sys.path.insert(0, str(BUILD))
    return import_module(source.stem)


def _build(source: Path) -> None:
    extension = Extension(
        source.stem,
        [str(source)],
        include_dirs=[str(CORE)],
        depends=[str(header) for header in CORE.rglob("*.h")],
        extra_compile_args=FLAGS.split(),
    )
    modules = cythonize(
        [extension],
        include_path=[str(ROOT / "src")],
        build_dir=str(BUILD),
        compiler_directives={"boundscheck": False, "wraparound": False, "cdivision": True},
        quiet=True,
    )
    command = Distribution({"ext_modules": modules}).get_command_obj("build_ext")
    command.build_lib, command.build_temp = str(BUILD), str(BUILD / "objects")
    command.ensure_finalized()
    command.run()
