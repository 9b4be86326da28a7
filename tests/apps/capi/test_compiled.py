"""Bots in Cython, C and numba, built outside the package."""

import importlib.util
import re
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import deminer
from tests import ROOT

pytestmark = pytest.mark.native

BUILD = """
import sys, deminer
from Cython.Build import cythonize
from setuptools import Extension, setup
source = sys.argv[1]
module = Extension(source.partition(".")[0], [source], include_dirs=[deminer.get_include()])
setup(ext_modules=cythonize([module]), script_args=["build_ext", "--inplace"])
"""

IN_C = """
#include "deminer.h"

static struct PyModuleDef definition = {PyModuleDef_HEAD_INIT, "in_c", NULL, -1};

PyMODINIT_FUNC PyInit_in_c(void) {
    deminer_solver *solver;
    const int8_t cells[] = {1, -1, -1};
    if (import_deminer() < 0) return NULL;
    int guess;
    Py_BEGIN_ALLOW_THREADS
    deminer_solver_new(1, 3, DEMINER_STRONG, &solver);
    deminer_solver_start(solver, 1, cells);
    guess = deminer_solver_guess(solver);
    deminer_solver_free(solver);
    Py_END_ALLOW_THREADS
    PyObject *module = PyModule_Create(&definition);
    PyModule_AddIntConstant(module, "guess", guess);
    return module;
}
"""


def build(source: Path):
    pytest.importorskip("Cython")
    if not shutil.which("cc"):
        pytest.skip("there is no C compiler")
    subprocess.run([sys.executable, "-c", BUILD, source.name], cwd=source.parent, check=True)
    (built,) = source.parent.glob(f"{source.stem}*.so")
    specification = importlib.util.spec_from_file_location(source.stem, built)
    module = importlib.util.module_from_spec(specification)
    specification.loader.exec_module(module)
    return module


@pytest.fixture(scope="module")
def wins_in_python():
    def play(position):
        analysis = deminer.analyse(position)
        risks = analysis.probabilities
        return analysis.safe or np.argwhere(risks < np.nanmin(risks) + 1e-9)[0]

    return deminer.simulate("12x9/20", 200, strategy=play, seed=1).wins


def test_the_cython_bot(tmp_path, wins_in_python):
    bot = build(Path(shutil.copy(ROOT / "examples/cython_bot.pyx", tmp_path)))
    assert bot.play(9, 12, 20, 200, 1) == wins_in_python
    with pytest.raises(RuntimeError, match="out of range"):
        bot.play(9, 12, 500, 1, 1)


def test_the_numba_bot(wins_in_python):
    pytest.importorskip("numba")
    play = runpy.run_path(str(ROOT / "examples/numba_bot.py"))["play"]
    assert play(9, 12, 20, 200, 1) == wins_in_python


def test_c_through_the_header(tmp_path):
    (tmp_path / "in_c.c").write_text(IN_C)
    assert build(tmp_path / "in_c.c").guess == 2


def test_the_header_agrees_with_the_module():
    from deminer import capi

    header = Path(deminer.get_include(), "deminer.h").read_text()
    constants = {name: int(value) for name, value in re.findall(r"DEMINER_(\w+) = (-?\d+)", header)}
    assert constants == {name: value for name, value in vars(capi).items() if name.isupper()}
    functions = re.findall(r"X\(([^,]+), (\w+),[\s\\]+(\(.*?\))\)", header)
    assert len(functions) == len(capi.__pyx_capi__)
    for result, name, arguments in functions:
        declared = re.sub(r"(?<=[ *])\w+(?=[,)])", "", result + arguments)
        signature = repr(capi.__pyx_capi__[name]).split('"')[1]
        assert words_of(declared) == words_of(signature)


def words_of(signature):
    """Cython puts `const` after its type."""
    return [sorted(re.findall(r"\w+|\*", kind)) for kind in re.split("[(,]", signature)]
