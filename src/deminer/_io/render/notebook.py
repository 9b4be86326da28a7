"""What Jupyter's display hooks return. On None, a notebook shows the next form it has."""

from importlib.util import find_spec
from typing import Final, Literal

from deminer._io.render._raster import png
from deminer._io.render._scene import Drawable, size_of
from deminer._io.render._svg import svg
from deminer._kernel.checks import MAX_SOLVER_CELLS

_MAX_SVG_CELLS: Final = 10_000  # More would stall a browser.


def draw(thing: Drawable, kind: Literal["svg", "png"]) -> str | bytes | None:
    if kind == "svg":
        return svg(thing) if size_of(thing) <= _MAX_SVG_CELLS else None
    return png(thing) if find_spec("PIL") and size_of(thing) <= MAX_SOLVER_CELLS else None
