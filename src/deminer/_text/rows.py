"""Reads a grid of one character a cell, with or without a `WxH/M` header.

Every format that is such a grid is read here, so all take the same liberties: separators between
cells, either letter case, and prose above and below. A line is never dropped as prose if it could
be a mistyped row.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import dropwhile, islice
from typing import Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from deminer._kernel.checks import MAX_BOARD_CELLS, check_size, show
from deminer._kernel.sides import Cut, as_cut
from deminer._kernel.types import Cell
from deminer._text.lines import Line, Text
from deminer.errors import InvalidInput

VERSIONS: Final = (1, 2)

_MOST_AT_ONCE: Final = 1_000_000  # cells; more are read a row at a time, to spare memory
_SEPARATORS: Final = " \t\n,;|\"'"
_NO_SEPARATORS: Final = str.maketrans("", "", _SEPARATORS)
_CELL: Final = re.compile(f"[^{_SEPARATORS}]")
_GAP: Final = r"""["']?+(?:[ \n]*+[,;|\t][ \t\n]*+(?<!\t\t)|[ \n]++)["']?+"""
_SEPARATED_ROW: Final = re.compile(f"{_CELL.pattern}(?:{_GAP}{_CELL.pattern})*+")

_SIZE: Final = r"[#\s]*+([0-9]++)\s*+[x×]\s*+([0-9]++)"
_HEADER: Final = re.compile(
    _SIZE + r"(?:\s*+[/x×]\s*+([0-9]++))?"
    r"(?:[\s,;]*+at[\s,;(]*+([0-9]++)[\s,;]++([0-9]++)\s*+\)?)?(?:[\s,;]*+v[0-9]++)?",
    re.IGNORECASE,
)
_FRAGMENT_HEADER: Final = re.compile(
    _SIZE + r"\s*+/\s*+\?(?:[\s,;]*+cut((?:[\s,;]++[a-z]{3,}+)++))?(?:[\s,;]*+v2)?", re.IGNORECASE
)
_HEADER_START: Final = re.compile(_SIZE + r"\s*+/", re.IGNORECASE)
_ROW_WITH_X: Final = re.compile(r"[0-8xf?.* \t]++", re.IGNORECASE)
# Words, with letters that no grid has, and none of the commonest cells.
_CAPTION: Final = re.compile(
    rf"(?!{_SIZE}|[^?*]*+[?*]|.*\.\.).*(?P<letter>[acdgi-ln-wyz])(?!(?P=letter))[a-z]",
    re.IGNORECASE,
)
_VERSION_MARK: Final = re.compile(r"v([0-9]++)$", re.IGNORECASE)


class Stranger(InvalidInput):
    """A grid has a symbol that is not in its alphabet."""


class Header(NamedTuple):
    line: Line
    width: int
    height: int
    mines: int | None = None
    first_click: Cell | None = None
    cut: Cut | None = None  # None unless it is a fragment's header


class Alphabet:
    """The symbols of a grid and their values. A letter stands for its other case too."""

    def __init__(self, symbols: str, values: Iterable[int]) -> None:
        meanings = dict(zip(symbols, values, strict=True))
        meanings = {symbol.swapcase(): value for symbol, value in meanings.items()} | meanings
        self.symbols = symbols
        self.stranger = re.compile(f"[^{re.escape(''.join(meanings) + _SEPARATORS)}]")
        self._allowed = ("".join(meanings) + _SEPARATORS).encode()
        self.values = bytes.maketrans(
            "".join(meanings).encode(), bytes(value % 256 for value in meanings.values())
        )

    def spells(self, line: Line) -> bool:
        # This is many times faster than a search for a stranger.
        return line.text.isascii() and not line.text.encode().translate(None, self._allowed)


class Grid(NamedTuple):
    """A grid that was read from `text`, between the offsets `start` and `end`."""

    text: Text
    values: NDArray[np.int8]
    start: int
    end: int
    header: Header | None = None
    rows: Sequence[Line] = ()  # where they are not simply the text's lines

    @property
    def mines(self) -> int | None:
        return None if self.header is None else self.header.mines

    @property
    def cut(self) -> Cut | None:
        return None if self.header is None else self.header.cut

    def error(self, cell: Cell, cause: str) -> InvalidInput:
        rows = (row for row in self.rows or self.text.lines(self.start) if row.start >= self.start)
        return self.text.error(_offset_of_cell(next(islice(rows, cell[0], None)), cell[1]), cause)


def without_separators(row: str) -> str:
    return row.translate(_NO_SEPARATORS)


def draw(indices: NDArray[np.integer] | NDArray[np.bool_], symbols: str) -> str:
    """The lines of a grid whose cells are indices into `symbols`."""
    height, width = indices.shape
    lines = np.full((height, width + 1), len(symbols), np.uint8)
    lines[:, :-1] = indices
    table = (symbols + "\n").encode().ljust(256)
    return lines.tobytes()[:-1].translate(table).decode()


def read_number(text: Text, offset: int, digits: str) -> int:
    if len(digits) > 18:
        raise text.error(offset, f"{show(digits)} is too large a number")
    return int(digits)


def check_size_at(text: Text, offset: int, height: int, width: int) -> None:
    try:
        check_size(height, width)
    except InvalidInput as error:
        raise text.error(offset, str(error)) from None


def check_bare_size(text: Text) -> None:
    """Refuse, without reading its rows, a text with more symbols than one grid may have."""
    length = len(text.whole)
    if length > MAX_BOARD_CELLS and len(without_separators(text.whole)) > MAX_BOARD_CELLS:
        raise InvalidInput(f"the grid is past the limit of {MAX_BOARD_CELLS:,} cells for a board")


def is_header(line: Line) -> bool:
    """Whether the line is meant as a header, even one that `read_header` refuses."""
    return bool(_HEADER.fullmatch(line.text) or _HEADER_START.match(line.text))


def is_own_header(line: Line) -> bool:
    """Whether the line is meant as deminer's header, and not as another format's size."""
    return _HEADER_START.match(line.text) is not None


def read_header(text: Text, line: Line) -> Header:
    mark = _VERSION_MARK.search(line.text)
    if mark and (version := read_number(text, line.start, mark[1])) not in VERSIONS:
        raise InvalidInput(f"this text is in version {version} of the form: upgrade deminer")
    if match := _FRAGMENT_HEADER.fullmatch(line.text):
        return _read_fragment_header(text, line, match)
    match = _HEADER.fullmatch(line.text)
    if match is None:
        raise text.error(
            line.start,
            f"a header is WxH/M, WxH/M at ROW,COL or WxH/? cut SIDES v2, not {show(line.text)}",
        )
    width, height, *rest = (read_number(text, line.start, n) for n in match.groups("0"))
    mines, row, col = rest
    check_size_at(text, line.start, height, width)
    if mines > width * height:
        raise text.error(line.start, f"{mines} mines do not fit on a {width}x{height} board")
    if row >= height or col >= width:
        raise text.error(line.start, f"the first click ({row}, {col}) is outside the board")
    return Header(
        line, width, height, mines if match[3] else None, (row, col) if match[4] else None
    )


def first_header(text: Text) -> Header | None:
    """The header of the first grid. A size just above it is taken for a title."""
    if not any(times in text.whole for times in "xX×"):
        return None
    above = found = None
    for line in text.lines():
        if is_header(line) and not _is_row(line, above, text.next_line(line.end)):
            found = line
        elif found:
            break
        above = line
    return None if found is None else read_header(text, found)


def read_only_grid(text: Text, alphabet: Alphabet) -> Grid:
    header = first_header(text)
    if header is None:
        return read_bare(text, alphabet)
    check_prose(text, 0, header.line.start, alphabet)
    grid = read_under(text, header, alphabet)
    check_last_row(grid, alphabet)
    for line in text.lines(grid.end):
        if is_header(line):
            raise text.error(line.start, "a second grid begins here, but one was expected")
    check_prose(text, grid.end, len(text.whole), alphabet)
    return grid


def rows_under(text: Text, header: Header) -> Iterator[Line]:
    """The lines where a header's rows should be, which is below any caption."""
    lines = dropwhile(lambda line: _CAPTION.match(line.text), text.lines(header.line.end))
    return islice(lines, header.height)


def read_under(text: Text, header: Header, alphabet: Alphabet) -> Grid:
    """The rows that a header announces."""
    height, width = header.height, header.width
    if clean := _clean_grid(text, header.line.end + 1, height, width, alphabet):
        return clean._replace(header=header)
    values, start, end = bytearray(), 0, 0
    for line in rows_under(text, header):
        if not alphabet.spells(line) and is_header(line):
            break
        values += read_row(text, line, alphabet, width)
        start, end = start or line.start, line.end
    if (rows := len(values) // width) < height:
        raise text.error(
            header.line.start, f"the header says {height} rows, but the grid has {rows}"
        )
    return Grid(text, _as_array(values, width), start, end, header)


def read_bare(text: Text, alphabet: Alphabet, lines: Sequence[Line] | None = None) -> Grid:
    """The one grid, with no header, among some lines or else all of the text's."""
    if lines is None:
        check_bare_size(text)
        width = text.whole.find("\n")
        height, spare = divmod(len(text.whole.rstrip("\n")) + 1, max(width, 1) + 1)
        if not spare and (clean := _clean_grid(text, 0, height, width, alphabet)):
            return clean
    above = None
    remaining = iter(text.lines() if lines is None else lines)
    for first in remaining:
        if alphabet.spells(first):
            break
        above = first
    else:
        raise _no_grid(text, alphabet, text.lines() if lines is None else lines)
    width = len(without_separators(first.text))
    if above and _may_be_row(above, alphabet, width):
        read_row(text, above, alphabet, width)
    values, last = bytearray(read_row(text, first, alphabet, width)), first
    indent = _empty_cells(text, first)
    gaps = []  # how many rows stand above each blank line
    for line in remaining:
        if not alphabet.spells(line) and _ends_grid(line, remaining, alphabet, width):
            break
        if text.whole.count("\n", last.end, line.start) > 1:
            gaps.append(len(values) // width)
        values += read_row(text, line, alphabet, width)
        if lines is None and _empty_cells(text, line) != indent:
            raise text.error(line.start, "this row and the first begin in different columns")
        last = line
    grid = Grid(text, _as_array(values, width), first.start, last.end, rows=lines or ())
    _check_one_block(grid, gaps)
    if len(first.text) > width:
        _check_unlabelled(grid)
    return grid


def read_listed(text: Text, alphabet: Alphabet, rows: Sequence[Line]) -> Grid:
    """The grid of some rows, among which there is no prose."""
    width = len(without_separators(rows[0].text))
    check_size_at(text, rows[0].start, len(rows), width)
    values = bytearray().join(read_row(text, row, alphabet, width) for row in rows)
    return Grid(text, _as_array(values, width), rows[0].start, rows[-1].end, rows=rows)


def read_row(text: Text, line: Line, alphabet: Alphabet, width: int) -> bytes:
    """The values of a row's cells, of which there must be `width`."""
    if not alphabet.spells(line) and (stranger := alphabet.stranger.search(line.text)):
        raise _stranger_at(text, line.start + stranger.start(), alphabet)
    cells = without_separators(line.text)
    if len(cells) < len(line.text) and not _SEPARATED_ROW.fullmatch(line.text):
        regular = _SEPARATED_ROW.match(line.text)
        raise text.error(
            line.start + (regular.end() if regular else 0),
            "a cell is empty, or only some cells are separated: give each cell one symbol",
        )
    if len(cells) != width:
        raise text.error(
            _offset_of_cell(line, width), f"the row has {len(cells)} cells, not {width}"
        )
    return cells.encode().translate(alphabet.values)


def check_last_row(grid: Grid, alphabet: Alphabet) -> None:
    """Refuse a row beyond those that the header announces."""
    height, width = grid.values.shape
    line = grid.text.next_line(grid.end)
    if line is None or not alphabet.spells(line) or is_header(line):
        return
    if len(without_separators(line.text)) == width:
        raise grid.text.error(line.start, f"the header says {height} rows, but the grid has more")


def check_prose(text: Text, start: int, end: int, alphabet: Alphabet) -> None:
    """Refuse a grid in a stretch of text that is about to be skipped."""
    above = None
    for line in text.lines(start):
        if line.start >= end:
            return
        if above and len(above.text) == len(line.text) and alphabet.spells(line):
            raise text.error(above.start, "this grid has no header, though another has one")
        above = line if alphabet.spells(line) else None


def _clean_grid(text: Text, start: int, height: int, width: int, alphabet: Alphabet) -> Grid | None:
    """The rows at an offset, all at once, if they are whole lines that hold nothing but cells."""
    if width < 1 or not 0 < height * width <= _MOST_AT_ONCE:
        return None
    end = start + height * (width + 1) - 1
    rows = text.whole[start:end]
    edges = (
        text.whole[max(start - 1, 0) : start] + rows[width :: width + 1] + text.whole[end : end + 1]
    )
    if edges.strip("\n") or len(rows) < end - start or not alphabet.spells(Line(start, rows)):
        return None
    values = bytearray(rows, "ascii").translate(alphabet.values, _SEPARATORS.encode())
    if len(values) < height * width:
        return None
    return Grid(text, _as_array(values, width), start, end)


def _read_fragment_header(text: Text, line: Line, match: re.Match[str]) -> Header:
    width, height = (read_number(text, line.start, digits) for digits in match.group(1, 2))
    check_size_at(text, line.start, height, width)
    try:
        return Header(line, width, height, cut=as_cut(re.findall(r"\w++", match[3] or "")))
    except InvalidInput as error:
        raise text.error(line.start + match.start(3), str(error)) from None


def _is_row(line: Line, above: Line | None, below: Line | None) -> bool:
    """Whether what looks like a header, such as `1x1x2`, is a row in which x is a cell."""
    if not _ROW_WITH_X.fullmatch(line.text):
        return False
    cells = len(without_separators(line.text))
    if above and _announces(above, cells):
        return True
    if above and len(above.text) == len(line.text) and _ROW_WITH_X.fullmatch(above.text):
        return True
    if below is None:
        return True
    if _announces(line, len(without_separators(below.text))):
        return False
    return len(below.text) == len(line.text) and _ROW_WITH_X.fullmatch(below.text) is not None


def _announces(line: Line, width: int) -> bool:
    match = _HEADER.fullmatch(line.text)
    return match is not None and match[1] == str(width)


def _as_array(values: bytearray, width: int) -> NDArray[np.int8]:
    return np.frombuffer(values, np.int8).reshape(-1, width)


def _offset_of_cell(line: Line, index: int) -> int:
    cell = next(islice(_CELL.finditer(line.text), index, None), None)
    return line.end if cell is None else line.start + cell.start()


def _empty_cells(text: Text, line: Line) -> int:
    """How many empty cells a spreadsheet saved before the row's first symbol."""
    margin = text.margin(line)
    return margin.count(",") + margin.count(";")


def _may_be_row(line: Line, alphabet: Alphabet, width: int) -> bool:
    """Whether a line with strange characters is more like a mistyped row than like prose."""
    cells = without_separators(line.text)
    runs = alphabet.stranger.split(cells)  # the stretches of right symbols
    right, most = sum(map(len, runs)), max(3, width - 1)
    words = re.findall(f"[^{_SEPARATORS}]+", line.text)
    lone = sum(len(word) == 1 and not alphabet.stranger.match(word) for word in words)
    has_word_for_cell = lone >= max(2, width / 2) or (
        len(runs[0] + runs[-1]) >= most and (runs[0] != "" or not words[-1].isdigit())
    )
    has_remark = any(len(run) >= most and not run.isdigit() for run in runs)
    if has_word_for_cell or has_remark:
        return True
    if sum(1 for symbol in set(cells) if alphabet.stranger.match(symbol)) == 1:
        return len(cells) == width or 2 * right >= width
    return abs(len(cells) - width) <= 1 and 2 * right > len(cells)


def _ends_grid(line: Line, below: Iterator[Line], alphabet: Alphabet, width: int) -> bool:
    """Whether the line is prose that no row follows."""
    return not _may_be_row(line, alphabet, width) and not any(
        alphabet.spells(other) and len(without_separators(other.text)) == width for other in below
    )


def _check_one_block(grid: Grid, gaps: list[int]) -> None:
    if (
        gaps
        and gaps[0] > 1
        and [*gaps, len(grid.values)] == [gaps[0] * block for block in range(1, len(gaps) + 2)]
    ):
        raise grid.error(
            (gaps[0], 0),
            f"this may be one grid or {len(gaps) + 1}: remove the blank lines, "
            "or put a WxH/M header above each grid",
        )


def _check_unlabelled(grid: Grid) -> None:
    for name, edge in (("row", grid.values[0]), ("column", grid.values[:, 0])):
        if len(edge) >= 4 and edge[0] in (0, 1) and (np.diff(edge) == 1).all():
            raise grid.error(
                (0, 0),
                f"the first {name} may be cells or labels: remove it, "
                "or put a WxH/M header above the grid",
            )


def _no_grid(text: Text, alphabet: Alphabet, candidates: Iterable[Line]) -> InvalidInput:
    """The error for a text in which no line is a row, which points at the likeliest one."""
    lines = list(islice(candidates, 100))
    if not lines:
        return InvalidInput("the grid has no cells")
    line = min(lines, key=lambda line: len(alphabet.stranger.findall(line.text[:100])))
    stranger = alphabet.stranger.search(line.text)
    return _stranger_at(text, line.start + (stranger.start() if stranger else 0), alphabet)


def _stranger_at(text: Text, offset: int, alphabet: Alphabet) -> Stranger:
    cause = f"{show(text.whole[offset])} is not one of {' '.join(alphabet.symbols)}"
    return Stranger(*text.error(offset, cause).args)
