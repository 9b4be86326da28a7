"""Grids as text."""

from collections.abc import Sequence
from itertools import takewhile
from typing import TYPE_CHECKING, Final, NamedTuple

import numpy as np

from deminer._io.render import palette
from deminer._io.render._scene import Drawable, Face, ProofRole, Scene, Tile, compose
from deminer._kernel.checks import as_int
from deminer._kernel.types import Cell
from deminer._kernel.wording import listed

if TYPE_CHECKING:
    from deminer._solver.explanation import Step

_SYMBOLS: Final = {Face.COVERED: "?", Face.EXPLODED: "X", Face.MINE: "*", Face.SAFE: "S"}
_FLAGGED_SYMBOLS: Final = {Face.COVERED: "F", Face.MINE: "F", Face.SAFE: "!"}
_MEANINGS: Final = {
    "S": "safe",
    "*": "mine",
    "F": "flagged mine",
    "!": "wrong flag",
    "X": "exploded mine",
}
_CLICK_LETTERS: Final = {
    (False, False): "",
    (True, False): "o",
    (False, True): "c",
    (True, True): "b",
}
_LETTERS: Final = "abcde"
_WIDE, _COMPACT, _NARROW = 4, 3, 2  # the columns for one cell of a heat map


class _Notation(NamedTuple):
    """How chances are written. At its narrowest, only the best are, as `letters`."""

    width: int
    letters: dict[int, str]

    def symbol(self, tile: Tile) -> str:
        prefix = ">" if tile.marked else "~" * tile.doubted
        prefix = prefix or _CLICK_LETTERS["reveal" in tile.actions, "chord" in tile.actions]
        if tile.face is Face.NUMBER:
            return prefix + str(tile.value or ".")
        if tile.face is not Face.CHANCE:
            return prefix + (_FLAGGED_SYMBOLS if tile.flagged else _SYMBOLS)[tile.face]
        if self.width == _NARROW:
            return prefix + ("f" if tile.flagged else self.letters.get(tile.value, "?"))
        # Without a percent sign, it is the second digit that tells a chance from a clue.
        prefix = prefix or "F" * tile.flagged
        return f"{prefix}{tile.value:02}" if self.width == _COMPACT or prefix else f"{tile.value}%"


def text(
    thing: Drawable,
    *,
    mark: Cell | None = None,
    colour: bool = False,
    columns: int | None = None,
    steps: Sequence["Step"] = (),
    doubtful: Sequence[Cell] = (),
) -> str:
    """An ASCII grid with row and column numbers, and a key under a heat map.

    `colour` adds ANSI colours, and underlines the clues of `steps`. A heat map that would be wider
    than `columns` drops its percent signs, or if need be gives just its best chances, as letters.
    The cells in `doubtful` get a `~`.
    """
    scene = compose(thing, mark, steps, doubtful)
    rows, cols = scene.shape
    margin = len(str(rows - 1))
    columns = None if columns is None else as_int(columns, "columns")
    notation = _notation(scene, None if columns is None else (columns - margin - 1) // cols)
    least = _COMPACT if _has_clicks(scene) else _NARROW
    if notation.width == _NARROW:
        width, stride = _NARROW, 1 if cols <= 10 else 2
    else:
        width = max(len(str(cols - 1)) + 1, notation.width if scene.chance_means else least)
        stride = 1
    cells = [notation.symbol(tile).rjust(width) for tile in scene.tiles]
    if colour:
        cells = [_paint(cell, tile) for cell, tile in zip(cells, scene.tiles, strict=True)]
    ruler = "".join(f"{col:{width * stride}}" for col in range(stride, cols, stride))
    lines = [f"{0:{margin + 1 + width}}{ruler}"]
    for row, indices in enumerate(scene.grid.tolist()):
        lines.append(f"{row:{margin}}|" + "".join(cells[index] for index in indices))
    if key := _key(scene, notation):
        lines += ["", *_packed(key, columns)]
    return "\n".join(lines)


def _has_clicks(scene: Scene) -> bool:
    return any(tile.clicks for tile in scene.tiles)


def _notation(scene: Scene, room: int | None) -> _Notation:
    """The fullest notation that fits in `room` columns a cell, or the compact one if none does."""
    if room is None or room >= _WIDE:
        return _Notation(_WIDE, {})
    if room != _NARROW:
        return _Notation(_COMPACT, {})
    # The commonest chance is that of the cells far from any clue, which would bury the others.
    cells_by_chance = np.zeros(100, np.intp)
    for tile, count in zip(scene.tiles, np.bincount(scene.grid.ravel()), strict=False):
        if tile.face is Face.CHANCE and not tile.flagged:
            cells_by_chance[tile.value] += count
    best_first = [tile.value for tile in scene.chances if not tile.flagged]
    better = takewhile(int(cells_by_chance.argmax()).__ne__, best_first)
    return _Notation(_NARROW, dict(zip(better, _LETTERS, strict=False)))


def _key(scene: Scene, notation: _Notation) -> list[str]:
    entries = []
    if scene.chance_means:
        shown = {notation.symbol(tile.plain) for tile in scene.tiles}
        entries += [f"{symbol} {means}" for symbol, means in _MEANINGS.items() if symbol in shown]
        entries += _chance_key(scene, notation)
        if flags := sorted(symbol for symbol in shown if symbol[0] in "Ff" and symbol != "F"):
            entries.append(f"{flags[0]} unproved flag")
        if any(tile.marked for tile in scene.tiles):
            entries.append("> next move")
    if _has_clicks(scene):
        entries += ["o open", "c chord", "b both", "F flag", "? a mine that needs no flag"]
    if any(tile.doubted and not tile.marked for tile in scene.tiles):
        entries.append("~ in doubt")
    return entries + [f"cut on the {listed(scene.cut)}"] * bool(scene.cut)


def _chance_key(scene: Scene, notation: _Notation) -> list[str]:
    chances = scene.chances
    if notation.width == _NARROW:
        rest = [tile for tile in chances if notation.symbol(tile) == "?"]
        entries = [f"{letter} {chance}%" for chance, letter in notation.letters.items()]
        if rest:
            or_worse = "+" if rest[0].share_of_best is None else "-"
            entries.append(f"? {rest[0].value}%{or_worse * (len(rest) > 1)}")
        return [f"{', '.join(entries)} {scene.chance_means}"] if entries else []
    if not chances:
        return []
    example = notation.symbol(Tile(Face.CHANCE, chances[0].value))
    means = str(scene.chance_means)
    if notation.width == _COMPACT:
        means = means.replace("chance", "percent chance")
    return [f"{example} {means}"]


def _packed(entries: list[str], columns: int | None) -> list[str]:
    """As many entries to a line as fit."""
    lines = entries[:1]
    for entry in entries[1:]:
        if columns is None or len(lines[-1]) + 3 + len(entry) <= columns:
            lines[-1] += f"   {entry}"
        else:
            lines.append(entry)
    return lines


def _paint(cell: str, tile: Tile) -> str:
    from rich.color import Color, ColorSystem
    from rich.style import Style

    ink = palette.CAPTION if tile.ink == tile.fill else tile.ink
    style = Style(
        color=Color.from_rgb(*ink),
        bgcolor=Color.from_rgb(*tile.fill),
        bold=tile.marked or tile.face is not Face.CHANCE,
        underline=tile.role is ProofRole.CLUE,
    )
    # Not every terminal has 24-bit colour, but nearly all have these 256.
    return style.render(cell, color_system=ColorSystem.EIGHT_BIT)
