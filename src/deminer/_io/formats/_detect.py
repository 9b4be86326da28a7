"""Tells a file's format from its content, and imports no format that the file cannot be in."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import Final

from deminer._io.formats import table
from deminer._io.formats.source import CONTROL, Source, TooDeep
from deminer._text import reader
from deminer._text.arrays import GameArrays
from deminer._text.header import has_own_header
from deminer.errors import InvalidInput

_MAY_BE_BINARY: Final = CONTROL.encode() + rb"|\A(?:%PDF|GIF8|P[56]\n|\xff\xd8)"
_MAGIC: Final = {b"\x93NUM": "npy", b"PK\x03\x04": "npz", b"PK\x05\x06": "npz"}
# Texts with marks of their own, surest first. A text with none of a format's characters is not
# shown to its module.
_MARKED: Final = {
    "metasweeper": "[#",
    "jsminesweeper": "=",
    "pttacg": "=",
    "discord": ":\u20e3\U0001f4a3\U0001f4a5",
    "minesweepr": "\"'",
    "leetcode": "[",
    "tatham": ":%#nN",
    "exercism": "[:",
}
# Texts that start with numbers, which under deminer's own header would be rows.
_NUMBERED: Final = ("mine", "uva", "mbf-hex", "kattis")
# What none of those can be: rows in deminer's own symbols, or a list of lists.
_GRID: Final = r"(?:[.*\n]++|(?=[^?]*+\?)[0-8?F\n]++)\Z|[^0-9\[]*+\[\s*+\["
# Links, spoilers, JSON keys and formats' titles, which no typed grid has.
_SURE_MARK: Final = (
    r"""(?i)\b(?:analysis|b|board)=\w|\|\| *+(?::\w|.\u20e3)|field *+# *+[0-9]"""
    r"""|["'](?:total_mines|cases|minefield|garden)["']|\[(?:real|view)\]|minesweeper-board"""
)


def read_any(source: Source) -> tuple[str, Iterator[GameArrays]]:
    """The name of a file's format, and its games. What has no format's marks is read as a grid."""
    if name := binary_format(source) or _text_replay(source):
        return name, table.for_reading(name).read(source)
    if re.search(CONTROL, source.head):
        try:
            next(table.for_reading("mbf").read(source))
        except InvalidInput as error:
            raise InvalidInput(
                f"this is neither text, a picture, a replay, NumPy's arrays nor MBF: {error}"
            ) from None
    name = _marked_format(source)
    if name is None:
        return "text", reader.read(source.text, source.told)
    games = table.for_reading(name).read(source)
    if any(mark in source.head for mark in "=|#:") and re.search(_SURE_MARK, source.head):
        return name, games
    # Other marks can be there by chance: `3 4 2` may be Kattis's header, or a row of clues.
    try:
        first = list(islice(games, 2))
    except TooDeep:
        raise
    except InvalidInput as failure:
        return "text", iter(_in_place_of(failure, source))
    board = first[0].mask if len(first) == 1 and first[0].cells is None else None
    if board is not None and not source.told.accepts_board(board):
        with suppress(InvalidInput):
            if (grids := list(reader.read(source.text, source.told)))[0].cells is not None:
                return "text", iter(grids)
    return name, chain(first, games)


def binary_format(source: Source) -> str | None:
    """Only a start that may not be text is shown to the modules of the binary formats."""
    start = source.first_bytes(4096)
    if start[:4] in _MAGIC:
        return _MAGIC[start[:4]]
    has_mbf_length = source.size == 4 + 2 * int.from_bytes(start[2:4], "big")
    if not (has_mbf_length or re.search(_MAY_BE_BINARY, start)):
        return None
    from deminer._io.formats import replay

    # An old MVF replay starts as an MBF board does, but only a board has MBF's exact length.
    return _first_to_recognise(source, "mbf", "screenshot") or replay.binary_format(source)


def is_link(source: Source) -> bool:
    """Whether a word that names no file is meant as a link or a game ID."""
    return _first_to_recognise(source, "jsminesweeper", "pttacg", "tatham") is not None


def _text_replay(source: Source) -> str | None:
    if ":" not in source.head:
        return None
    from deminer._io.formats import replay

    return replay.text_format(source)


def _marked_format(source: Source) -> str | None:
    names = [name for name, marks in _MARKED.items() if any(mark in source.head for mark in marks)]
    if not has_own_header(source.text) and not re.match(_GRID, source.head):
        names += _NUMBERED
    return _first_to_recognise(source, *names)


def _first_to_recognise(source: Source, *names: str) -> str | None:
    return next((name for name in names if table.for_reading(name).module.recognises(source)), None)


def _in_place_of(failure: InvalidInput, source: Source) -> list[GameArrays]:
    """The grids of a text that a format refused. With no clear grid, that `failure` is raised."""
    from deminer._text.typed.parts import Doubt

    try:
        games = list(reader.read(source.text, source.told))
    except InvalidInput as error:
        # A size above dots and stars is UVa's, whatever else it might be.
        is_clearer = isinstance(error, Doubt) and not _first_to_recognise(source, "uva")
        raise (error if is_clearer else failure) from None
    game = games[0]
    has_clues = game.cells is not None and len(game.cells) > 1 and game.cells.max() > 0
    is_hardly_a_grid = min(game.shape) < 3 and not has_clues and game.format != "uva"
    if is_hardly_a_grid or (source.told.kind == "board" and game.mask is None):
        raise failure from None
    return games
