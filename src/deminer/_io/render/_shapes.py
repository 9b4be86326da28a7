"""A scene as plain shapes, so that SVG and PNG show the same picture."""

import math
from collections.abc import Iterator
from typing import Final, NamedTuple, TypeAlias

from deminer._io.render import palette
from deminer._io.render._scene import Face, ProofRole, Scene, Tile
from deminer._io.render._wrapping import wrapped
from deminer._io.render.palette import Colour
from deminer._kernel.sides import SIDES

SIDE: Final = 32  # of a cell, in the units of every shape
_ZIGZAG: Final = 10  # the depth of the zigzag on a cut side
_LETTER: Final = 7  # room for one letter of a caption
_LINE: Final = 18
_FEWEST_LETTERS: Final = 48  # that a line of a step's words may hold

_SYMBOLS: Final = {
    Tile(Face.SAFE): "safe",
    Tile(Face.MINE): "mine",
    Tile(Face.MINE, flagged=True): "right flag",
    Tile(Face.SAFE, flagged=True): "wrong flag",
}
_ROLES: Final = {
    Tile(Face.NUMBER, role=ProofRole.CLUE): "a step's clue",
    Tile(Face.COVERED, role=ProofRole.SETTLED): "what it proves",
    Tile(Face.COVERED, role=ProofRole.SUPPOSED): "what would follow",
}
_CLICKS: Final = {
    Tile(Face.NUMBER, clicks=(("reveal", 0),)): "open",
    Tile(Face.NUMBER, clicks=(("chord", 0),)): "chord",
    Tile(Face.COVERED, flagged=True, clicks=(("flag", 0),)): "flag",
    Tile(Face.COVERED): "a mine that needs no flag",
}

Point: TypeAlias = tuple[float, float]


class Polygon(NamedTuple):
    points: list[Point]
    colour: Colour


class Polyline(NamedTuple):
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


Shape: TypeAlias = Polygon | Polyline | Disc | Label


class Layout(NamedTuple):
    """A picture's size, and all that surrounds its grid, whose top left is at `corner`."""

    width: int
    height: int
    corner: tuple[int, int]
    shapes: list[Shape]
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
            yield Polyline([(5, 5), (27, 27)], 2, tile.ink)
    elif tile.face is Face.SAFE:
        yield Polyline([(9, 17), (14, 22), (23, 10)], 3, tile.ink)
    elif tile.face in (Face.MINE, Face.EXPLODED):
        yield Disc((16, 16), 6.5, tile.ink)
        for x, y in ((10, 0), (0, 10), (7, 7), (7, -7)):
            yield Polyline([(16 - x, 16 - y), (16 + x, 16 + y)], 2, tile.ink)
    elif tile.face is Face.CUT:
        yield _zigzag((0, 16), (SIDE, 16))
    if tile.marked:
        yield _outline(_square(2), 3, palette.INK)
    if tile.doubted:
        yield _outline(_circle(14), 4, palette.PAPER)
        yield _outline(_circle(14), 2.5, palette.DOUBT)
    yield from _draw_role(tile)
    yield from _draw_clicks(tile)


def _circle(radius: float) -> list[Point]:
    turns = (math.tau * n / 24 for n in range(24))
    return [(16 + radius * math.cos(turn), 16 + radius * math.sin(turn)) for turn in turns]


def _draw_role(tile: Tile) -> Iterator[Shape]:
    """A ring round a clue, a box round what it settles, and corners round what is supposed."""
    if tile.role is ProofRole.CLUE:
        yield _outline(_circle(11.5 if tile.doubted else 13.5), 2.5, palette.PROOF)
    elif tile.role is ProofRole.SETTLED and not tile.marked:
        yield _outline(_square(2), 3, palette.PROOF)
    elif tile.role is ProofRole.SUPPOSED:
        for x, y in _square(2):
            reach_x, reach_y = math.copysign(7, 16 - x), math.copysign(7, 16 - y)
            yield Polyline([(x + reach_x, y), (x, y), (x, y + reach_y)], 2.5, palette.PROOF)
    for place, step in enumerate(tile.steps[:3]):
        centre = 6 + 10 * place, 6
        yield Disc(centre, 5.5, palette.PROOF)
        yield Label(centre, str(step), 9, palette.PAPER, bold=True)


def _draw_clicks(tile: Tile) -> Iterator[Shape]:
    """A box round a cell that is opened, a ring round a chord, and the clicks' numbers."""
    if "reveal" in tile.actions:
        yield _outline(_square(1.5), 1.5, palette.INK)
    if "chord" in tile.actions:
        yield _outline(_circle(11), 2, palette.SAFE)
    numbers = [str(number) for _, number in tile.clicks if number]
    # A cell is clicked twice at most, but for the removal of a wrong flag.
    for text, top in zip(numbers[-2:], (0.5, SIDE - 10.5), strict=False):
        left, right = SIDE - 3 - 5 * len(text), SIDE - 0.5
        corners = [(left, top), (right, top), (right, top + 10), (left, top + 10)]
        yield Polygon(corners, palette.INK)
        yield Label(((left + right) / 2, top + 5), text, 8.5, palette.PAPER)


def lay_out(scene: Scene) -> Layout:
    """Row and column numbers, a zigzag on each cut side, a key, and the words of a proof."""
    rows, cols = scene.shape
    zigzag = {side: _ZIGZAG * (side in scene.cut) for side in SIDES}
    numbers, margin = 12 + _LETTER * len(str(rows - 1)), 8
    left, top = numbers + zigzag["left"], 22 + zigzag["top"]
    right, bottom = left + cols * SIDE, top + rows * SIDE
    stride = 1 if cols <= 1000 else 2  # Longer numbers would run together.
    shapes: list[Shape] = [
        *(_caption(numbers / 2, top + (row + 0.5) * SIDE, str(row)) for row in range(rows)),
        *(_caption(left + (col + 0.5) * SIDE, 12, str(col)) for col in range(0, cols, stride)),
        *_cut_edges(scene, left, top, right, bottom),
    ]
    width, height = right + zigzag["right"] + margin, bottom + zigzag["bottom"] + margin

    words = []
    for caption in scene.captions:
        words += wrapped(caption, max((width - left) // _LETTER, _FEWEST_LETTERS))
    for line in words:
        shapes.append(Label((left, height + _LINE / 2), line, 13, palette.INK, flush_left=True))
        width, height = max(width, left + _LETTER * len(line)), height + _LINE
    height += margin * bool(words)

    swatches = []
    x = width  # as if a line of the key were full
    for tile, meaning in _key(scene):
        room = _LETTER * len(meaning) + 8
        if x + SIDE + room > width:
            x, height = left, height + SIDE + margin
        y = height - SIDE - margin
        swatches.append(((x, y), tile))
        shapes.append(_caption(x + SIDE + 6, y + SIDE / 2, meaning)._replace(flush_left=True))
        width = max(width, x + SIDE + room)
        x += SIDE + room + margin
    return Layout(width, height, (left, top), shapes, swatches)


def _key(scene: Scene) -> list[tuple[Tile, str]]:
    key = []
    if scene.chance_means:
        shown = {tile.plain for tile in scene.tiles}
        key += [(tile, meaning) for tile, meaning in _SYMBOLS.items() if tile in shown]
        key += [(tile._replace(flagged=False), scene.chance_means) for tile in scene.chances[:1]]
        key += [
            (tile.plain._replace(marked=True), "next move") for tile in scene.tiles if tile.marked
        ]
    roles = {tile.role for tile in scene.tiles if not tile.marked}
    key += [(tile, meaning) for tile, meaning in _ROLES.items() if tile.role in roles]
    if any(tile.clicks for tile in scene.tiles):
        key += _CLICKS.items()
    if any(tile.doubted for tile in scene.tiles):
        key.append((Tile(Face.COVERED, doubted=True), "in doubt"))
    return key + [(Tile(Face.CUT), "the board goes on")] * bool(scene.cut)


def _cut_edges(scene: Scene, left: int, top: int, right: int, bottom: int) -> list[Polyline]:
    out = _ZIGZAG / 2
    ends = {
        "left": ((left - out, top), (left - out, bottom)),
        "top": ((left, top - out), (right, top - out)),
        "right": ((right + out, top), (right + out, bottom)),
        "bottom": ((left, bottom + out), (right, bottom + out)),
    }
    return [_zigzag(*ends[side]) for side in scene.cut]


def _zigzag(start: Point, end: Point) -> Polyline:
    """Along a row or a column."""
    (x, y), across = start, start[1] == end[1]
    length = round(math.dist(start, end))
    swings = ((along, 2.5 if along % 16 else -2.5) for along in range(0, length + 1, 8))
    points = [(x + along, y + off) if across else (x + off, y + along) for along, off in swings]
    return Polyline(points, 1.5, palette.CAPTION)


def _outline(corners: list[Point], width: float, colour: Colour) -> Polyline:
    # Two sides are drawn twice, so that every corner is a joint.
    return Polyline(corners + corners[:2], width, colour)


def _caption(x: float, y: float, text: str) -> Label:
    return Label((x, y), text, 12, palette.CAPTION)


def _square(inset: float) -> list[Point]:
    near, far = inset, SIDE - inset
    return [(near, near), (far, near), (far, far), (near, far)]


def _flag(pole: Colour, cloth: Colour, scale: float = 1, shift: Point = (0, 0)) -> Iterator[Shape]:
    def place(*points: Point) -> list[Point]:
        return [(x * scale + shift[0], y * scale + shift[1]) for x, y in points]

    yield Polygon(place((12, 6), (25, 12), (12, 18)), cloth)
    yield Polyline(place((12, 6), (12, 25)), 2 * scale, pole)
    yield Polyline(place((8, 25), (18, 25)), 2 * scale, pole)
