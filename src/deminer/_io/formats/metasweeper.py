"""Metasweeper's `.board`: `key: value` lines, then a `[real]` board, a `[view]` of it, or both."""

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import Final

import numpy as np

from deminer._io.formats.source import Source
from deminer._kernel.types import EXPLODED, FLAG, HIDDEN
from deminer._text import rows as text_rows
from deminer._text.alphabets import MINE, Alphabet
from deminer._text.arrays import GameArrays
from deminer._text.lines import Excerpt, Text
from deminer._text.rules import is_layout
from deminer._text.told import Told
from deminer.errors import InvalidInput

# A loss shows the other mines as @, and each wrong flag as #. Neither may inform a solver.
_ALPHABETS: Final = {
    "real": Alphabet("metasweeper", "*@012345678", (MINE, MINE, *range(9))),
    "view": Alphabet(
        "metasweeper", "U?@*F#X012345678", (*[HIDDEN] * 4, FLAG, FLAG, EXPLODED, *range(9))
    ),
}
_EMOJI: Final = str.maketrans("⬜🚩❓💥💣❌", "UF?X@#", "\u20e3")
_MARK: Final = re.compile(r"(?im)^[^\w\n]*?(?:\[(?:real|view)\]|minesweeper-board v)")
_VERSION: Final = re.compile(r"(?i)minesweeper-board v([1-9][0-9.]{0,9})")
_FIGURE: Final = re.compile(r"(?i)(rows|columns|mines)[ \t]*+:[ \t,;\"]*+(.*)")


def recognises(source: Source) -> bool:
    return _MARK.search(source.head, 0, 1000) is not None


def read(source: Source) -> Iterator[GameArrays]:
    if later := _VERSION.search(source.head):
        raise InvalidInput(f"this .board file is in version {later[1]}: upgrade deminer")
    text = Text(source.text.as_typed.translate(_EMOJI))
    figures = dict(_figures(text))
    sections: dict[str, GameArrays] = {}
    for title in filter(_is_title, text.lines()):
        if (name := title.text.lower()) in sections:
            raise text.error(title.start, f"this is a second [{name}], but a file holds one game")
        sections[name] = _read_section(text, title, figures)
    if not sections:
        raise InvalidInput("a .board file has a [real] or a [view] section, and this has neither")
    mask = sections["real"].mask if "real" in sections else None
    cells = sections["view"].cells if "view" in sections else None
    mines = figures.get("mines")
    # Before the first click, no mine has been laid.
    if mask is not None and (cells is None or mask.any() or not mines):
        laid = int(np.count_nonzero(mask))
        if mines not in (None, laid):
            raise InvalidInput(f"the file says {mines} mines, but [real] has {laid}")
        if cells is not None and not is_layout(cells, laid, mask):
            raise InvalidInput("[view] does not fit the mines in [real]: mend one, or remove it")
        yield GameArrays(mask, cells=cells, mines=laid)
    else:
        yield GameArrays(cells=cells, mines=mines)


def _is_title(line: Excerpt) -> bool:
    return line.text.lower() in _ALPHABETS  # A line comes without its brackets.


def _figures(text: Text) -> Iterator[tuple[str, int]]:
    for line in takewhile(lambda line: not _is_title(line), text.lines()):
        if figure := _FIGURE.fullmatch(line.text):
            if not figure[2].isdecimal():
                raise text.error(line.start + figure.start(2), f"{figure[1]} is a whole number")
            yield figure[1].lower(), text.number(line.start, figure[2])


def _read_section(text: Text, title: Excerpt, figures: dict[str, int]) -> GameArrays:
    alphabet = _ALPHABETS[title.text.lower()]
    lines = takewhile(lambda line: not _is_title(line), text.lines(title.end))
    rows = text_rows.without_prose(lines, [alphabet])
    game = text_rows.read_rows(text, rows, alphabet).as_game(Told())
    for name, found in zip(("rows", "columns"), game.shape, strict=True):
        if figures.get(name, found) != found:
            cause = f"the file says {figures[name]} {name}, but this section has {found}"
            raise text.error(title.start, cause)
    return game
