"""Makes the opening book: a very deep search of each early position that often recurs.

python tools/make_book.py src/deminer/_kernel/data/book.json
"""

import json
import sys
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from deminer import HIDDEN, LEVELS, Level, Position, analyse, outcomes
from deminer._io.atomic import write_whole
from deminer._kernel.core.play import Player
from deminer._kernel.types import Cell
from deminer._solver.effort import BOOK_VERSION, EFFORTS, read_weights
from deminer._solver.strategy import standard_first_click

RAREST = 1 / 5000  # the share of games that must reach a position
MOST_OPEN = 16  # as in the core's book.pxd
NO_BOOK = np.empty((0, 3), np.uint64)
# Moves too close for the search to call, chosen by playing both on the seeds kept for tuning.
# Here `strong` won 33.63% after the far corner and 33.51% after (0, 2), each within 0.07 at 95%.
# Play them off again after a new fit.
PLAYED_OFF = {(LEVELS["expert"], "0,0=1"): (0, 29)}


def deep_guess(position: Position, share: float) -> Cell:
    """The commoner the position, the deeper the search."""
    reach = 60 * (share / RAREST) ** 0.5
    effort = replace(EFFORTS["best"], rounds=3, reach=reach, growth=5, narrowing=0.35)
    player = Player(*position.level.shape, 100.0)
    player.equip(vars(effort), read_weights(), NO_BOOK)
    return player.guess(position.cells, position.mines)[0]


def lines_after(position: Position, cell: Cell, share: float) -> Iterator[tuple[str, Cell]]:
    for number, chance in enumerate(outcomes(position, cell)[:9]):
        after = position.with_cell(cell, number)
        opened = np.argwhere(after.cells >= 0).tolist()
        if share * chance < RAREST or len(opened) > MOST_OPEN:
            continue
        if safe := analyse(after).safe:
            move = safe[0]
        else:
            clues = " ".join(f"{row},{col}={after.cells[row, col]}" for row, col in opened)
            move = PLAYED_OFF.get((after.level, clues)) or deep_guess(after, share * chance)
            yield clues, move
        yield from lines_after(after, move, share * chance)


def opening_lines(untouched: Position, click: Cell) -> dict[str, Cell]:
    opened = untouched.with_cell(click, 0)
    return dict(lines_after(opened, analyse(opened).safe[0], 1))


def lines_of(level: Level) -> dict[str, Cell]:
    """From the standard first click of the safe start, and of the opening start either way up."""
    untouched = Position(np.full(level.shape, HIDDEN), level.mines)
    lines = dict(lines_after(untouched, standard_first_click(level, "safe"), 1))
    click = standard_first_click(level, "opening")
    lines |= opening_lines(untouched, click)
    col, row = standard_first_click(Level(level.height, level.width, level.mines), "opening")
    if (row, col) != click:
        for clues, move in opening_lines(untouched, (row, col)).items():
            lines.setdefault(clues, move)
    return lines


if __name__ == "__main__":
    levels = [LEVELS[name] for name in ("beginner", "intermediate", "expert")]
    book = {"version": BOOK_VERSION, "levels": {str(level): lines_of(level) for level in levels}}
    text = json.dumps(book).replace("], ", "],\n").replace(': {"', ': {\n"').replace("}, ", "},\n")
    with write_whole(sys.argv[1]) as file:
        file.write(f"{text}\n".encode())
