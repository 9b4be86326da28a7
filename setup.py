"""Builds the Cython core. Everything else is declared in pyproject.toml.

DEMINER_BACKEND=native makes a failed build an error; otherwise the install goes on without the
core. DEMINER_CHECKS=1 turns on bounds checks.
"""

import os
import sys
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import BaseError, CCompilerError

CORE = Path("src/deminer/_core")
MANDATORY = os.environ.get("DEMINER_BACKEND") == "native"
CHECKS = os.environ.get("DEMINER_CHECKS") == "1"

DIRECTIVES = {
    "language_level": 3,
    "boundscheck": CHECKS,
    "initializedcheck": CHECKS,
    "wraparound": False,
    "cdivision": True,
    "auto_pickle": False,
}

# -O3 vectorises. Fused multiply-adds are off so that every processor rounds, and plays, alike.
UNIX_FLAGS = ["-O3", "-g0", "-ffp-contract=off", "-fno-math-errno", "-fno-trapping-math"]
MSVC_FLAGS = ["/O2", "/fp:precise"]


class BuildCore(build_ext):
    def build_extensions(self) -> None:
        flags = MSVC_FLAGS if self.compiler.compiler_type == "msvc" else UNIX_FLAGS
        for extension in self.extensions:
            extension.extra_compile_args = flags
        self.parallel = self.parallel or os.cpu_count()
        super().build_extensions()

    def run(self) -> None:
        try:
            super().run()
        except (BaseError, CCompilerError, OSError) as error:
            if MANDATORY:
                raise
            self.extensions = []
            print(
                f"deminer: the core could not be compiled ({error}). "
                "Installing the pure-Python fallback, which is much slower.",
                file=sys.stderr,
            )


extensions = [
    Extension(
        f"deminer._core.{source.stem}",
        [source.as_posix()],
        include_dirs=[CORE.as_posix()],
        depends=[header.as_posix() for header in sorted(CORE.glob("*.h"))],
    )
    for source in sorted(CORE.glob("*.pyx"))
]

setup(
    ext_modules=cythonize(
        extensions,
        include_path=["src"],
        build_dir="build/checked" if CHECKS else "build/cython",
        compiler_directives=DIRECTIVES,
    ),
    cmdclass={"build_ext": BuildCore},
)
