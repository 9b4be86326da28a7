"""Some stubs of the core only point at the pure twin, and stubtest passes over those."""

import ast
import inspect
from importlib import import_module
from pathlib import Path

import pytest

from deminer._kernel import core


def borrowed():
    for stub in sorted(Path(core.__file__).parent.glob("*.pyi")):
        for node in ast.parse(stub.read_bytes()).body:
            if isinstance(node, ast.ImportFrom) and ".pure." in node.module:
                yield from ((stub.stem, alias.name) for alias in node.names)


def parameters(thing):
    if inspect.isclass(thing):
        return {name: parameters(each) for name, each in vars(thing).items() if name[0] != "_"}
    return [(p.name, p.kind, p.default) for p in inspect.signature(thing).parameters.values()]


@pytest.mark.native
@pytest.mark.parametrize(("module", "name"), list(borrowed()))
def test_the_core_takes_what_its_twin_does(module, name):
    compiled, pure = (
        getattr(import_module(f"deminer._kernel.{side}.{module}"), name)
        for side in ("core", "pure")
    )
    assert parameters(compiled) == parameters(pure)
