"""Pictures as pixels, drawn with Pillow."""

import io
import math
from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Final

import numpy as np
from numpy.typing import NDArray

from deminer._io.render import palette
from deminer._io.render._scene import Drawable, Face, Scene, Tile, compose
from deminer._io.render._shapes import SIDE, Disc, Polygon, Polyline, Shape, draw_tile, lay_out
from deminer._kernel.checks import as_int
from deminer._kernel.extras import require
from deminer._kernel.types import Cell
from deminer._kernel.wording import DRAWN_WITH_DOUBTS
from deminer._solver.explanation import Step
from deminer.errors import InvalidInput

if TYPE_CHECKING:
    from PIL.ImageDraw import ImageDraw
    from PIL.ImageFont import FreeTypeFont, ImageFont

_MAX_CELL_SIZE: Final = 256
_MAX_PIXELS: Final = 64_000_000
_DEFAULT_PIXELS: Final = 16_000_000
_DEFAULT_LENGTH: Final = 16_000
_SMALLEST_LEGIBLE: Final = 12
_OVERSAMPLING: Final = 4  # Pillow does not smooth the edges of shapes.


def rgb(
    thing: Drawable,
    *,
    mark: Cell | None = None,
    cell_size: int | None = None,
    steps: Sequence[Step] = (),
) -> NDArray[np.uint8]:
    """The grid alone, as a new `(height * cell_size, width * cell_size, 3)` array.

    `cell_size` is in pixels: 32 by default, and less on a large board.
    """
    require("PIL", "png", "Drawing pixels")
    scene = compose(thing, mark, steps)
    return _grid_pixels(scene, _choose_size(scene, cell_size))


def png(
    thing: Drawable,
    *,
    mark: Cell | None = None,
    cell_size: int | None = None,
    steps: Sequence[Step] = (),
    doubtful: Sequence[Cell] = (),
) -> bytes:
    """A PNG of what `svg` draws, or of the grid alone if its cells are too small to read."""
    require("PIL", "png", "Drawing a PNG")
    from PIL import Image, ImageDraw, PngImagePlugin

    scene = compose(thing, mark, steps, doubtful)
    size = _choose_size(scene, cell_size)
    image = grid = Image.fromarray(_grid_pixels(scene, size))
    if size >= _SMALLEST_LEGIBLE:
        layout, scale = lay_out(scene), size / SIDE

        def scaled(x: int, y: int) -> tuple[int, int]:
            return round(x * scale), round(y * scale)

        image = Image.new("RGB", scaled(layout.width, layout.height), palette.PAPER)
        image.paste(grid, scaled(*layout.corner))
        for place, tile in layout.swatches:
            image.paste(Image.fromarray(_tile_pixels(tile, size)), scaled(*place))
        canvas = ImageDraw.Draw(image)
        for shape in layout.shapes:
            _paint(canvas, shape, scale)
    notes, file = PngImagePlugin.PngInfo(), io.BytesIO()
    if len(doubtful) or scene.cut:
        notes.add_text("Warning", DRAWN_WITH_DOUBTS)
    image.save(file, "PNG", pnginfo=notes)
    return file.getvalue()


def _choose_size(scene: Scene, cell_size: int | None) -> int:
    if cell_size is None:
        by_area = math.isqrt(_DEFAULT_PIXELS // scene.grid.size)
        return max(1, min(SIDE, by_area, _DEFAULT_LENGTH // max(scene.shape)))
    size = as_int(cell_size, "cell_size", 1, _MAX_CELL_SIZE)
    if scene.grid.size * size**2 > _MAX_PIXELS:
        raise InvalidInput(
            f"{scene.name} at a cell_size of {size} is past the limit of {_MAX_PIXELS:,} pixels"
        )
    return size


def _grid_pixels(scene: Scene, size: int) -> NDArray[np.uint8]:
    rows, cols = scene.shape
    atlas = np.stack([_tile_pixels(tile, size) for tile in scene.tiles])
    return atlas[scene.grid].swapaxes(1, 2).reshape(rows * size, cols * size, 3)


@lru_cache(maxsize=256)
def _tile_pixels(tile: Tile, size: int) -> NDArray[np.uint8]:
    from PIL import Image, ImageDraw

    if size < _SMALLEST_LEGIBLE // 2:
        colour = palette.FLAG if tile.plain == Tile(Face.COVERED, flagged=True) else tile.fill
        return np.full((size, size, 3), palette.INK if tile.marked else colour, np.uint8)
    side = size * _OVERSAMPLING
    image = Image.new("RGB", (side, side), palette.PAPER)
    canvas = ImageDraw.Draw(image)
    for shape in draw_tile(tile):
        _paint(canvas, shape, side / SIDE)
    return np.asarray(image.reduce(_OVERSAMPLING))


def _paint(canvas: "ImageDraw", shape: Shape, scale: float) -> None:
    if isinstance(shape, Polygon | Polyline):
        # Pillow's coordinates name the middle of a pixel.
        points = [(x * scale - 0.5, y * scale - 0.5) for x, y in shape.points]
        if isinstance(shape, Polyline):
            canvas.line(points, shape.colour, round(shape.width * scale), joint="curve")
        else:
            canvas.polygon(points, shape.colour)
    elif isinstance(shape, Disc):
        x, y, radius = (length * scale for length in (*shape.centre, shape.radius))
        canvas.ellipse((x - radius, y - radius, x + radius - 1, y + radius - 1), shape.colour)
    else:
        x, y, size = (length * scale for length in (*shape.anchor, shape.size))
        stroke = round(size / 32) if shape.bold else 0
        baseline, anchor = (x, y + 0.35 * size), "ls" if shape.flush_left else "ms"
        canvas.text(baseline, shape.text, shape.colour, _font(size), anchor, stroke_width=stroke)


@lru_cache(maxsize=16)
def _font(size: float) -> "FreeTypeFont | ImageFont":
    from PIL import ImageFont

    return ImageFont.load_default(size)
