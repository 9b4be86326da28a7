"""A scene as plain shapes, so that SVG and PNG show the same picture."""

from collections.abc import Iterator
from typing import Final, NamedTuple, TypeAlias

from deminer.render import palette
from deminer.render._scene import Face, Scene, Tile
from deminer.render.palette import Colour

SIDE: Final = 32  # of a cell, in the units of every shape

Point: TypeAlias = tuple[float, float]


class Polygon(NamedTuple):
    points: list[Point]
    colour: Colour


class Line(NamedTuple):
    points: list[Point]
    width: float
    colour: Colour


class Disc(NamedTuple):
    centre: Point
    radius: float
    colour: Colour


class Label(NamedTuple):
    """`anchor` is the middle of the text, or of its left edge if `flush_left`."""

    anchor: Point
    text: str
    size: float
    colour: Colour
    bold: bool = False
    flush_left: bool = False


Shape: TypeAlias = Polygon | Line | Disc | Label


class Frame(NamedTuple):
    """All that surrounds the grid. `corner` is the top left of the grid."""

    width: int
    height: int
    corner: tuple[int, int]
    labels: list[Label]
    swatches: list[tuple[tuple[int, int], Tile]]


def draw_tile(tile: Tile) -> Iterator[Shape]:
    yield Polygon(_square(0.5), tile.fill)
    if tile.face is Face.NUMBER and tile.value:
        yield Label((16, 16), str(tile.value), 19, tile.ink, bold=True)
    elif tile.face is Face.CHANCE:
        yield Label((16, 22 if tile.flagged else 16), f"{tile.value}%", 11.5, tile.ink)
        if tile.flagged:
            yield from _flag(tile.ink, tile.ink, scale=0.5, shift=(8, 1))
    elif tile.flagged:
        yield from _flag(tile.ink, palette.FLAG if tile.face is Face.COVERED else tile.ink)
        if tile.face is Face.SAFE:
            yield Line([(5, 5), (27, 27)], 2, tile.ink)
    elif tile.face is Face.SAFE:
        yield Line([(9, 17), (14, 22), (23, 10)], 3, tile.ink)
    elif tile.face in (Face.MINE, Face.EXPLODED):
        yield Disc((16, 16), 6.5, tile.ink)
        for x, y in ((10, 0), (0, 10), (7, 7), (7, -7)):
            yield Line([(16 - x, 16 - y), (16 + x, 16 + y)], 2, tile.ink)
    if tile.marked:
        corners = _square(2)
        # Two sides are drawn twice, so that every corner is a joint.
        yield Line(corners + corners[:2], 3, palette.INK)


def draw_frame(scene: Scene) -> Frame:
    """Row and column numbers, and a key under a heat map."""
    rows, cols = scene.level.shape
    left, top, margin = 12 + 7 * len(str(rows - 1)), 22, 8
    labels = [_caption(left / 2, top + (row + 0.5) * SIDE, str(row)) for row in range(rows)]
    stride = 1 if cols <= 1000 else 2  # Longer numbers would run together.
    labels += [_caption(left + (col + 0.5) * SIDE, 12, str(col)) for col in range(0, cols, stride)]
    width, height = left + cols * SIDE + margin, top + rows * SIDE + margin
    swatches = []
    x = width  # as if a line of the key were full
    for tile, meaning in _key(scene):
        room = 7 * len(meaning) + 8
        if x + SIDE + room > width:
            x, height = left, height + SIDE + margin
        y = height - SIDE - margin
        swatches.append(((x, y), tile))
        labels.append(_caption(x + SIDE + 6, y + SIDE / 2, meaning)._replace(flush_left=True))
        width = max(width, x + SIDE + room)
        x += SIDE + room + margin
    return Frame(width, height, (left, top), labels, swatches)


def _key(scene: Scene) -> list[tuple[Tile, str]]:
    if not scene.is_heat_map:
        return []
    shown = {tile._replace(marked=False) for tile in scene.tiles}
    symbols = [
        (Tile(Face.SAFE), "safe"),
        (Tile(Face.MINE), "mine"),
        (Tile(Face.MINE, flagged=True), "right flag"),
        (Tile(Face.SAFE, flagged=True), "wrong flag"),
    ]
    key = [(tile, meaning) for tile, meaning in symbols if tile in shown]
    if chances := [tile.value for tile in shown if tile.face is Face.CHANCE]:
        meaning = "estimated chance of a mine" if scene.is_estimate else "chance of a mine"
        key.append((Tile(Face.CHANCE, min(chances)), meaning))
    return key + [(tile, "next move") for tile in scene.tiles if tile.marked]


def _caption(x: float, y: float, text: str) -> Label:
    return Label((x, y), text, 12, palette.CAPTION)


def _square(inset: float) -> list[Point]:
    near, far = inset, SIDE - inset
    return [(near, near), (far, near), (far, far), (near, far)]


def _flag(pole: Colour, cloth: Colour, scale: float = 1, shift: Point = (0, 0)) -> Iterator[Shape]:
    def place(*points: Point) -> list[Point]:
        return [(x * scale + shift[0], y * scale + shift[1]) for x, y in points]

    yield Polygon(place((12, 6), (25, 12), (12, 18)), cloth)
    yield Line(place((12, 6), (12, 25)), 2 * scale, pole)
    yield Line(place((8, 25), (18, 25)), 2 * scale, pole)
