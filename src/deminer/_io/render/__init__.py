"""Draws a board, a position, or an analysis as a heat map: as text, SVG, PNG or pixels."""

from typing import TYPE_CHECKING

from deminer._io.lazy import lazy_names
from deminer._io.render._wrapping import wrapped

if TYPE_CHECKING:
    from deminer._io.render._overlay import png_over
    from deminer._io.render._raster import png, rgb
    from deminer._io.render._scene import Drawable, name_of
    from deminer._io.render._svg import svg
    from deminer._io.render._terminal import text
else:
    __getattr__ = lazy_names(
        __name__,
        {
            "_overlay": "png_over",
            "_raster": "png rgb",
            "_scene": "Drawable name_of",
            "_svg": "svg",
            "_terminal": "text",
        },
    )

__all__ = ["Drawable", "name_of", "png", "png_over", "rgb", "svg", "text", "wrapped"]
