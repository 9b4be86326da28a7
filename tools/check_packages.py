"""Installs the last commit in every way that users do, each in a clean environment elsewhere.

    python tools/check_packages.py                  the five installs
    python tools/check_packages.py oldest newest    the tests, on the ends of the declared versions

Environments are made from the Python that runs this. It needs git and a POSIX system.
"""

import argparse
import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
import tomllib
import zipfile
from functools import cached_property
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
SIMULATE = ("simulate", "beginner", "--games", "200", "--seed", "1", "--json")
CAPI_FILES = {"deminer/capi.pxd", "deminer/_kernel/include/deminer.h"}
TEST_TOOLS = ("pytest", "pytest-timeout", "hypothesis")
INSTALLS = ("wheel", "sdist", "git", "no-compiler", "failed-compile")


def run(*command: object, cwd: Path, **variables: str) -> subprocess.CompletedProcess[str]:
    """Run a command without the variables that would steer it to a back end or a checkout."""
    steering = ("DEMINER_BACKEND", "DEMINER_CHECKS", "PYTHONPATH", "PYTHONDONTWRITEBYTECODE")
    inherited = {name: value for name, value in os.environ.items() if name not in steering}
    words = [str(word) for word in command]
    result = subprocess.run(
        words, cwd=cwd, env=inherited | variables, capture_output=True, text=True
    )
    if result.returncode:
        sys.exit(f"{result.stdout}{result.stderr}\nfailed: {shlex.join(words)}")
    return result


def expect(truth: object, fault: str) -> None:
    if not truth:
        sys.exit(f"failed: {fault}")


class Environment:
    def __init__(self, folder: Path) -> None:
        run(sys.executable, "-m", "venv", folder, cwd=folder.parent)
        self.folder, self.python = folder, folder / "bin" / "python"

    def install(self, *arguments: object, **variables: str) -> str:
        """Returns what the build printed. pip's cache could hand back another check's wheel."""
        pip = self.python, "-m", "pip", "install", "--verbose", "--no-compile", "--no-cache-dir"
        result = run(*pip, *arguments, cwd=self.folder, **variables)
        return result.stdout + result.stderr

    def expect_backend(self, backend: str) -> None:
        deminer = self.folder / "bin" / "deminer"
        version = run(deminer, "--version", cwd=self.folder).stdout
        expect(f"({backend})" in version, f"wanted the {backend} back end, but got {version}")
        played = run(deminer, *SIMULATE, cwd=self.folder)
        expect(json.loads(played.stdout)["wins"] > 150, f"too few wins: {played.stdout}")
        warned = "fallback" in played.stderr
        expect(warned == (backend == "python"), f"{backend} printed {played.stderr!r}")

    def expect_capi(self, example: Path) -> None:
        """Build the Cython bot as its docstring says, with only the installed files in reach."""
        self.install("Cython", "setuptools")
        shutil.copy(example, self.folder)
        run(self.folder / "bin" / "cythonize", "--inplace", example.name, cwd=self.folder)
        play = f"import {example.stem} as bot; print(bot.play(9, 9, 10, games=200, seed=1))"
        wins = run(self.python, "-c", play, cwd=self.folder).stdout
        expect(int(wins) > 150, f"the Cython bot won only {wins}")
        locate = "import deminer; print(deminer.get_include())"
        include = Path(run(self.python, "-c", locate, cwd=self.folder).stdout.strip())
        expect((include / "deminer.h").is_file(), f"get_include gives {include}, with no header")

    def expect_pages(self, wheel: Path, clone: Path) -> str:
        """The clone gives only the tests. Returns their tally, and what they had to leave out."""
        self.install(f"{wheel}[web]", *TEST_TOOLS, "jsonschema", "playwright")
        tests = run(self.python, "-m", "pytest", "tests/apps/web", "-k", "not axe", cwd=clone)
        *lines, tally = tests.stdout.splitlines()
        return " ".join([*(line for line in lines if line.startswith("LEFT OUT")), tally])

    def expect_fallback(self, build_log: str) -> None:
        expect("the core could not be compiled" in build_log, "the build fell back in silence")
        left = list(self.folder.glob("lib/*/site-packages/deminer/_kernel/core/**/*.so"))
        expect(not left, f"a part of the core was installed: {left}")
        self.expect_backend("python")


class Checks:
    """One public method a check. Each returns a few words on what it found."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.clone = folder, folder / "clone"
        run("git", "clone", ROOT, self.clone, cwd=folder)

    def wheel(self, environment: Environment) -> str:
        run(self._builder.python, "-m", "pip", "wheel", "--no-deps", self._sdist, cwd=self.folder)
        [wheel] = self.folder.glob("deminer-*.whl")
        with zipfile.ZipFile(wheel) as archive:
            packed = {name for name in archive.namelist() if name.startswith("deminer/")}
        sources = run("git", "ls-files", cwd=self.clone / "src").stdout.split()
        wanted = {name for name in sources if not name.endswith((".pyx", ".pxd", ".h"))}
        wanted |= CAPI_FILES
        plain = {name for name in packed if not name.endswith(".so")}
        expect(plain == wanted, f"the wheel lacks {wanted - plain}, and adds {plain - wanted}")
        environment.install(wheel, CC="false")
        environment.expect_backend("native")
        environment.expect_capi(self.clone / "examples" / "cython_bot.pyx")
        pages, size = environment.expect_pages(wheel, self.clone), wheel.stat().st_size / 1e6
        return f"native, with the Cython bot, from {wheel.name} ({size:.1f} MB); the pages: {pages}"

    def sdist(self, environment: Environment) -> str:
        environment.install(self._sdist)
        environment.expect_backend("native")
        return "native"

    def git(self, environment: Environment) -> str:
        environment.install(f"git+{self.clone.as_uri()}")
        environment.expect_backend("native")
        return "native"

    def no_compiler(self, environment: Environment) -> str:
        environment.expect_fallback(environment.install(self._sdist, CC="no-such-compiler"))
        return "fallback"

    def failed_compile(self, environment: Environment) -> str:
        compiler = self.folder / "cc"
        compiler.write_text(
            '#!/bin/sh\ncase "$*" in *probe.c*|*count.[co]*) exec cc "$@";; esac\nexit 1\n'
        )
        compiler.chmod(0o755)
        environment.expect_fallback(environment.install(self._sdist, CC=str(compiler)))
        return "fallback"

    def oldest(self, environment: Environment) -> str:
        declared = tomllib.loads((self.clone / "pyproject.toml").read_text())
        extras = declared["project"]["optional-dependencies"]
        needs = [*declared["build-system"]["requires"], *declared["project"]["dependencies"]]
        needs += [
            need for name in ("png", "play", "gym", "dask", "plot", "web") for need in extras[name]
        ]
        environment.install(*(need.replace(">=", "==") for need in needs if ">=" in need))
        # Old libraries use what their own, newer dependencies have deprecated.
        return self._test(environment, ["--no-build-isolation"], ["-Wignore::DeprecationWarning"])

    def newest(self, environment: Environment) -> str:
        return self._test(environment, [], [])

    def _test(self, environment: Environment, for_pip: list[str], for_pytest: list[str]) -> str:
        environment.install(*for_pip, f"{self._sdist}[all]", *TEST_TOOLS, DEMINER_BACKEND="native")
        environment.expect_backend("native")
        pytest = environment.python, "-m", "pytest", *for_pytest
        tests = run(*pytest, cwd=self.clone, DEMINER_BACKEND="native")
        versions = run(environment.python, "-m", "pip", "freeze", cwd=self.folder).stdout.split()
        named = [line for line in versions if line.startswith(("numpy=", "rich=", "click="))]
        return f"{', '.join(named)}: {tests.stdout.splitlines()[-1]}"

    @cached_property
    def _builder(self) -> Environment:
        builder = Environment(self.folder / "builder")
        builder.install("build")
        return builder

    @cached_property
    def _sdist(self) -> Path:
        run(self._builder.python, "-m", "build", "--sdist", self.clone, cwd=self.folder)
        [sdist] = self.clone.glob("dist/*.tar.gz")
        return sdist


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    known = (*INSTALLS, "oldest", "newest")
    parser.add_argument("checks", nargs="*", default=INSTALLS, help=", ".join(known))
    names = parser.parse_args().checks
    if unknown := set(names) - set(known):
        parser.error(f"unknown checks: {', '.join(sorted(unknown))}")
    print(f"Python {sys.version.split()[0]}", flush=True)
    with tempfile.TemporaryDirectory(prefix="deminer-") as folder:
        checks = Checks(Path(folder))
        for name in names:
            start = time.monotonic()
            found = getattr(checks, name.replace("-", "_"))(Environment(Path(folder, name)))
            print(f"{name}: {found} ({time.monotonic() - start:.0f} s)", flush=True)


if __name__ == "__main__":
    main()
