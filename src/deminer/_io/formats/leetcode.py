"""LeetCode 529: rows of M, E, B, 1-8 and X, which hold a position and its board."""

import re
from collections.abc import Iterator
from typing import BinaryIO

import numpy as np

from deminer._io.formats._games import Games
from deminer._io.formats.source import Source
from deminer._kernel.types import EXPLODED, HIDDEN
from deminer._text import lists
from deminer._text import rows as text_rows
from deminer._text.alphabets import LEETCODE, MINE
from deminer._text.arrays import GameArrays


def recognises(source: Source) -> bool:
    """Lists of lists with an E, an M or a B, or with nothing in them."""
    opening = re.search(lists.OPENING, source.head)
    if opening is None:
        return False
    cells = source.head[opening.end() :].partition("]]")[0]
    if (first := re.search(r"[^\s\[\],\"'1-8]", cells)) is None:
        return not cells.strip("[] \n")
    letters = {letter for letter in "EMB" if letter in cells.upper()}
    # Several of X are more often covered cells than exploded mines.
    is_ours = letters >= {"E", "M"} if cells.upper().count("X") > 1 else bool(letters)
    return is_ours and LEETCODE.spells(first[0])


def read(source: Source) -> Iterator[GameArrays]:
    text = source.text
    if not re.search(lists.OPENING, source.head):
        yield from source.grids(LEETCODE)
    for rows in lists.grids(text):
        yield text_rows.read_rows(text, rows, LEETCODE).as_game(source.told)


def write_all(games: Games, file: BinaryIO) -> None:
    """Several boards make one JSON list, each under the name that LeetCode gives its argument."""
    if len(games) == 1:
        file.write(f"{_write(*games)}\n".encode())
        return
    for number, game in enumerate(games):
        file.write(f'{"," if number else "["}\n{{"board":\n{_write(game)}}}'.encode())
    file.write(b"\n]\n")


def _write(game: GameArrays) -> str:
    values = np.where(game.need_mask(), np.int8(MINE), np.int8(HIDDEN))
    if game.cells is not None:
        values = np.where((game.cells >= 0) | (game.cells == EXPLODED), game.cells, values)
    rows = text_rows.draw(values - MINE, "MX EB12345678").split("\n")
    return "[" + ",\n ".join('["' + '","'.join(row) + '"]' for row in rows) + "]"
