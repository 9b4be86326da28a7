"""Draws a board, a position, or an analysis as a heat map: as text, SVG, PNG or pixels."""

from deminer._io.render._overlay import png_over
from deminer._io.render._raster import png, rgb
from deminer._io.render._scene import Drawable, name_of
from deminer._io.render._svg import svg
from deminer._io.render._terminal import text
from deminer._io.render._wrapping import wrapped

__all__ = [
    "Drawable",
    "name_of",
    "png",
    "png_over",
    "rgb",
    "svg",
    "text",
    "wrapped",
]
