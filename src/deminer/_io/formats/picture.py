"""A board or a position drawn as a PNG or an SVG."""

from deminer._io import render
from deminer._text.arrays import GameArrays
from deminer.board import Board
from deminer.position import Position


def write(format: str, game: GameArrays) -> bytes | str:
    thing: Board | Position
    if game.cells is None:
        thing = Board(game.need_mask(), game.first_click)
    else:
        thing = Position(game.cells, game.mines, game.cut)
    return render.png(thing) if format == "png" else render.svg(thing).rstrip()
