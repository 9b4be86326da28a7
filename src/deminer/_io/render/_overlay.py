"""Draws an answer over the screenshot that its position was read from."""

import io
import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Final

import numpy as np

from deminer._io.render import palette
from deminer._io.render._raster import rgb
from deminer._io.render._scene import Drawable
from deminer._kernel.checks import as_cell, show
from deminer._kernel.extras import require
from deminer._kernel.types import Cell
from deminer.errors import InvalidInput
from deminer.position import Position

if TYPE_CHECKING:
    from deminer._io.screenshot import Reading

_LEGIBLE: Final = 28  # pixels a cell: a picture with smaller cells is enlarged
_MOST_PIXELS: Final = 40_000_000
_LARGEST_TILE: Final = 128
_OPACITY: Final = 230


def png_over(
    reading: "Reading", thing: Drawable, *, mark: Cell | None = None, doubtful: Sequence[Cell] = ()
) -> bytes:
    """A PNG of the user's own picture, with `thing`, such as an analysis, on its covered cells.

    Of a position, only the `mark` is drawn. The cells that the reading doubts are ringed, and so
    are those in `doubtful`.
    """
    require("PIL", "png", "Drawing a PNG")
    from PIL import Image, ImageDraw

    from deminer._io.screenshot import Reading

    if not isinstance(reading, Reading):
        raise InvalidInput(f"expected a Reading, not {show(type(reading).__name__)}")
    rows, cols = reading.position.shape
    if rgb(thing, cell_size=1).shape[:2] != (rows, cols):
        raise InvalidInput(f"only a {cols}x{rows} grid can be drawn over this reading")
    image = Image.fromarray(reading.picture)
    pitch = (reading.box[2] - reading.box[0]) / cols
    room = math.isqrt(_MOST_PIXELS // (image.width * image.height))
    zoom = max(1, min(math.ceil(_LEGIBLE / pitch), room))
    image = image.resize((image.width * zoom, image.height * zoom), Image.Resampling.NEAREST)
    left, top, right, bottom = (edge * zoom for edge in reading.box)
    size = right - left, bottom - top

    drawn = (reading.position.cells < 0) & (not isinstance(thing, Position))
    for cell in reading.doubtful:  # The user needs to see what is really there.
        drawn[cell] = False
    if mark is not None:
        drawn[as_cell(mark, rows, cols, "mark")] = True
    tiles = Image.fromarray(
        rgb(thing, mark=mark, cell_size=min(round(pitch * zoom), _LARGEST_TILE))
    )
    mask = Image.fromarray(drawn * np.uint8(_OPACITY)).resize(size, Image.Resampling.NEAREST)
    image.paste(tiles.resize(size, Image.Resampling.LANCZOS), (left, top), mask)

    canvas, width = ImageDraw.Draw(image), max(2, round(pitch * zoom / 14))
    for row, col in {*reading.doubtful, *(as_cell(cell, rows, cols) for cell in doubtful)}:
        x, y = (left + size[0] * col / cols, top + size[1] * row / rows)
        ring = x, y, x + size[0] / cols - 1, y + size[1] / rows - 1
        canvas.ellipse(ring, outline=palette.PAPER, width=width + 1)
        canvas.ellipse(ring, outline=palette.DOUBT, width=width)
    file = io.BytesIO()
    image.save(file, "PNG", compress_level=3)
    return file.getvalue()
