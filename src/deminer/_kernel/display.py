"""Jupyter's display hooks, for classes that lie below the code that draws them."""

from collections.abc import Callable
from typing import Any, ClassVar, Literal


class Displayable:
    __slots__ = ()

    _draw: ClassVar[Callable[[Any, Literal["svg", "png"]], Any]]  # `deminer/__init__.py` sets it.

    def _repr_svg_(self) -> Any:
        return self._draw("svg")

    def _repr_png_(self) -> Any:
        return self._draw("png")
