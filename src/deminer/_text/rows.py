"""Reads and draws rows of one character a cell, exactly: nothing here is a guess.

The cells may have separators between them, and letters may be in either case.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import dropwhile, islice
from typing import Final

import numpy as np
from numpy.typing import NDArray

from deminer._kernel.checks import MAX_SOLVER_CELLS
from deminer._kernel.types import Cell
from deminer._text import lists
from deminer._text.alphabets import BARE, BOARD, POSITION, Alphabet
from deminer._text.grid import TextGrid
from deminer._text.header import Header, is_header, read_header
from deminer._text.lines import SEPARATORS, Excerpt, Text
from deminer.errors import InvalidInput

_MOST_AT_ONCE: Final = 1_000_000  # cells; more are read a row at a time, to spare memory
_CELL: Final = re.compile(f"[^{SEPARATORS}]")
_GAP: Final = r"""["']?+(?:[ \n]*+[,;|\t][ \t\n]*+(?<!\t\t)|[ \n]++)["']?+"""
_SEPARATED_ROW: Final = re.compile(f"{_CELL.pattern}(?:{_GAP}{_CELL.pattern})*+")
# Words, with letters that no grid has, and none of the commonest cells.
_CAPTION: Final = re.compile(
    r"(?![^?*]*+[?*]|.*\.\.).*(?P<letter>[acdgi-ln-wyz])(?!(?P=letter))[a-z]", re.IGNORECASE
)
_OWN: Final = Alphabet("text", BOARD.symbols + POSITION.symbols, bytes(14))


def draw(indices: NDArray[np.integer] | NDArray[np.bool_], symbols: str) -> str:
    """The lines of a grid whose cells are indices into `symbols`."""
    height, width = indices.shape
    lines = np.full((height, width + 1), len(symbols), np.uint8)
    lines[:, :-1] = indices
    table = (symbols + "\n").encode().ljust(256)
    return lines.tobytes()[:-1].translate(table).decode()


def read_headed(text: Text, header: Header, alphabets: Sequence[Alphabet]) -> Iterator[TextGrid]:
    """The grid under the first header, and under each that follows. Prose may stand between."""
    if header.line.start:
        _check_prose(text, 0, header.line.start)
    while True:
        grid, end = read_under(header, alphabets)
        if end == len(text.whole):
            yield grid
            return
        check_last_row(header, grid.alphabet, end)
        yield grid
        following = next(filter(is_header, text.lines(end)), None)
        _check_prose(text, end, following.start if following else len(text.whole))
        if following is None:
            return
        header = read_header(text, following)


def read_under(header: Header, alphabets: Sequence[Alphabet]) -> tuple[TextGrid, int]:
    """The rows that a header announces, and the offset at which they end."""
    text, height, width = header.text, header.height, header.width
    start = header.line.end + 1
    end = start + height * (width + 1) - 1
    if height * width <= _MOST_AT_ONCE and not text.whole[start - 1 : end + 1 : width + 1].strip(
        "\n"
    ):
        # The lines end where clean rows would, so try them all at once.
        cells = text.whole[start:end].replace("\n", "")
        if len(cells) == height * width and (grid := _packed(text, cells, width, alphabets, start)):
            return grid._replace(header=header), end
    lines = dropwhile(_is_caption, text.lines(header.line.end))
    rows = list(islice(lines, height))
    alphabet = _likeliest(rows, alphabets)
    for count, row in enumerate(rows):
        if not alphabet.spells(row.text) and is_header(row):
            del rows[count:]
    grid = read_rows(text, rows, alphabet, width)
    if len(rows) < height:
        raise header.error(f"the header says {height} rows, but the grid has {len(rows)}")
    return grid._replace(header=header), rows[-1].end


def check_last_row(header: Header, alphabet: Alphabet, end: int) -> None:
    """Refuse a row beyond those that the header announces, which stop at `end`."""
    line = header.text.next_line(end)
    if (
        line
        and alphabet.spells(line.text)
        and not is_header(line)
        and len(line.cells) == header.width
    ):
        cause = f"the header says {header.height} rows, but the grid has more"
        raise header.text.error(line.start, cause)


def read_rows(text: Text, rows: Sequence[Excerpt], alphabet: Alphabet, width: int = 0) -> TextGrid:
    """The grid of some rows, each of `width` cells, or by default of as many as the first has."""
    if not width:
        if not rows:
            raise InvalidInput("the grid has no cells")
        width = len(rows[0].cells)
        text.check_size(rows[0].start, len(rows), width)
    values = bytearray().join(_read_row(text, row, alphabet, width) for row in rows)

    def place(cell: Cell) -> str:
        return text.place(_offset_of_cell(rows[cell[0]], cell[1]))

    return TextGrid(np.frombuffer(values, np.int8).reshape(-1, width), alphabet, place)


def plain_grids(text: Text, named: Sequence[Alphabet]) -> Iterator[TextGrid]:
    """A text whose every line is a row: with each character a cell, and then with separators.

    It is in the first alphabet that spells it, of those `named` or else of all.
    """
    alphabets = named or BARE
    lines = text.as_typed.strip("\n").split("\n")
    if lines[0] and len(set(map(len, lines))) == 1:
        start = text.as_typed.index(lines[0])
        if grid := _packed(text, "".join(lines), len(lines[0]), alphabets, start):
            yield grid
    if len(text.whole) < len(text.as_typed):  # What passed for a fence or a rule may be a row.
        return
    if alphabet := _first_to_spell("".join(row.text for row in text.lines()), alphabets):
        with suppress(InvalidInput):
            grid = read_rows(text, list(text.lines()), alphabet)
            # Spaces and empty fields beside the rows are no cells if open and closed have symbols.
            if named or (grid.values.min() < 0 and not grid.values.all()):
                yield grid


def read_huge(text: Text, alphabets: Sequence[Alphabet]) -> list[TextGrid]:
    """The grids of a text with too many cells for a frame to be worked out, or else none."""
    if not has_more_cells(text, MAX_SOLVER_CELLS):
        return []
    grids = list(lists.grids(text)) or [without_prose(text.lines(), alphabets)]
    if sum(len(row.cells) for rows in grids for row in rows) <= MAX_SOLVER_CELLS or not all(
        rows and _first_to_spell(rows[0].text, alphabets) for rows in grids
    ):
        return []
    return [read_rows(text, rows, _likeliest(rows, alphabets)) for rows in grids]


def has_more_cells(text: Text, limit: int) -> bool:
    """Whether more characters than the limit may be cells."""
    return len(text.whole) > limit and len(Excerpt(0, text.whole).cells) > limit


def without_prose(lines: Iterable[Excerpt], alphabets: Sequence[Alphabet]) -> list[Excerpt]:
    """The lines from the first to the last that is mostly cells."""
    lines = list(lines)
    rows = [
        index
        for index, line in enumerate(lines)
        if any(2 * len(each.unknown(line.text)) <= len(line.cells) for each in alphabets)
    ]
    return lines[rows[0] : rows[-1] + 1] if rows else lines


def _is_caption(line: Excerpt) -> bool:
    return _CAPTION.match(line.text) is not None and not is_header(line)


def _first_to_spell(rows: str, alphabets: Sequence[Alphabet]) -> Alphabet | None:
    return next((each for each in alphabets if each.spells(rows)), None)


def _likeliest(rows: Sequence[Excerpt], alphabets: Sequence[Alphabet]) -> Alphabet:
    """The first alphabet that spells the rows. For an error, the nearer of the first two."""
    written = "".join(row.text for row in rows)
    return _first_to_spell(written, alphabets) or min(
        alphabets[:2], key=lambda alphabet: len(alphabet.unknown(written[:10_000]))
    )


def _packed(
    text: Text, cells: str, width: int, alphabets: Sequence[Alphabet], start: int
) -> TextGrid | None:
    """All at once, the cells that are written from `start` on with only line ends between them."""

    def place(cell: Cell) -> str:
        return text.place(start + cell[0] * (width + 1) + cell[1])

    data = bytearray(cells, "ascii", "backslashreplace")
    for alphabet in alphabets:
        if not data.translate(None, alphabet.characters):
            values = np.frombuffer(data.translate(alphabet.table), np.int8)
            return TextGrid(values.reshape(-1, width), alphabet, place)
    return None


def _read_row(text: Text, row: Excerpt, alphabet: Alphabet, width: int) -> bytes:
    if not alphabet.spells(row.text):
        symbol = alphabet.unknown(row.text)[0]
        raise text.error(row.start + row.text.index(symbol), alphabet.refusal(symbol))
    cells = row.cells
    if len(cells) < len(row.text) and not _SEPARATED_ROW.fullmatch(row.text):
        regular = _SEPARATED_ROW.match(row.text)
        raise text.error(
            row.start + (regular.end() if regular else 0),
            "a cell is empty, or only some cells are separated: give each cell one symbol",
        )
    if len(cells) != width:
        raise text.error(
            _offset_of_cell(row, width), f"the row has {len(cells)} cells, not {width}"
        )
    return cells.encode().translate(alphabet.table)


def _check_prose(text: Text, start: int, end: int) -> None:
    """Refuse a grid in a stretch of text that is about to be skipped."""
    above = None
    for line in text.lines(start):
        if line.start >= end:
            return
        if above and len(above.text) == len(line.text) and _OWN.spells(line.text):
            raise text.error(above.start, "this grid has no header, though another has one")
        above = line if _OWN.spells(line.text) else None


def _offset_of_cell(row: Excerpt, index: int) -> int:
    cell = next(islice(_CELL.finditer(row.text), index, None), None)
    return row.end if cell is None else row.start + cell.start()
