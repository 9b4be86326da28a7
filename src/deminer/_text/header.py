"""The line above a grid that gives its size: `WxH/M`, or another format's `WxH` or `WxHxM`."""

import re
from typing import Final, NamedTuple

from deminer._kernel.checks import show
from deminer._kernel.sides import Cut, as_cut
from deminer._kernel.types import Cell
from deminer._text.lines import Excerpt, Text
from deminer.errors import InvalidInput

VERSIONS: Final = (1, 2)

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
_VERSION_MARK: Final = re.compile(r"v([0-9]++)$", re.IGNORECASE)


class Header(NamedTuple):
    text: Text
    line: Excerpt
    width: int
    height: int
    mines: int | None = None
    first_click: Cell | None = None
    cut: Cut | None = None  # None unless it is a fragment's header

    def error(self, cause: str) -> InvalidInput:
        return self.text.error(self.line.start, cause)

    def check_board(self, mines: int) -> None:
        if self.cut is not None:
            raise self.error("a board's header gives its mines, not ?")
        if self.mines not in (None, mines):
            raise self.error(f"the header says {self.mines} mines, but the grid has {mines}")


def has_own_header(text: Text) -> bool:
    """Whether the text is in deminer's form. A drawing has a header too, and labels such as 0|."""
    if "/" not in text.whole or "0|" in text.whole:
        return False
    return any(_HEADER_START.match(line.text) for line in text.lines())


def is_header(line: Excerpt) -> bool:
    """Whether the line is meant as a header, even one that `read_header` refuses."""
    return bool(_HEADER.fullmatch(line.text) or _HEADER_START.match(line.text))


def read_header(text: Text, line: Excerpt) -> Header:
    mark = _VERSION_MARK.search(line.text)
    if mark and (version := text.number(line.start, mark[1])) not in VERSIONS:
        raise InvalidInput(f"this text is in version {version} of the form: upgrade deminer")
    if match := _FRAGMENT_HEADER.fullmatch(line.text):
        return _read_fragment_header(text, line, match)
    match = _HEADER.fullmatch(line.text)
    if match is None:
        raise text.error(
            line.start,
            f"a header is WxH/M, WxH/M at ROW,COL or WxH/? cut SIDES v2, not {show(line.text)}",
        )
    width, height, *rest = (text.number(line.start, n) for n in match.groups("0"))
    mines, row, col = rest
    text.check_size(line.start, height, width)
    if mines > width * height:
        raise text.error(line.start, f"{mines} mines do not fit on a {width}x{height} board")
    if row >= height or col >= width:
        raise text.error(line.start, f"the first click ({row}, {col}) is outside the board")
    return Header(
        text, line, width, height, mines if match[3] else None, (row, col) if match[4] else None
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


def _read_fragment_header(text: Text, line: Excerpt, match: re.Match[str]) -> Header:
    width, height = (text.number(line.start, digits) for digits in match.group(1, 2))
    text.check_size(line.start, height, width)
    try:
        return Header(text, line, width, height, cut=as_cut(re.findall(r"\w++", match[3] or "")))
    except InvalidInput as error:
        raise text.error(line.start + match.start(3), str(error)) from None


def _is_row(line: Excerpt, above: Excerpt | None, below: Excerpt | None) -> bool:
    """Whether what looks like a header, such as `1x1x2`, is a row in which x is a cell."""
    if not _ROW_WITH_X.fullmatch(line.text):
        return False
    cells = len(line.cells)
    if above and _announces(above, cells):
        return True
    if above and len(above.text) == len(line.text) and _ROW_WITH_X.fullmatch(above.text):
        return True
    if below is None:
        return True
    if _announces(line, len(below.cells)):
        return False
    return len(below.text) == len(line.text) and _ROW_WITH_X.fullmatch(below.text) is not None


def _announces(line: Excerpt, width: int) -> bool:
    match = _HEADER.fullmatch(line.text)
    return match is not None and match[1] == str(width)
