"""The project's own text form, on arrays.

A header with no version mark is version 1. A later version will end its header with `v2`.
"""

import re
from typing import Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from deminer._checks import as_int, check_size, show
from deminer._types import EXPLODED, Cell, Cells, Mask
from deminer.errors import InvalidInput

VERSION: Final = 1

_BOARD_SYMBOLS: Final = ".*"
_POSITION_SYMBOLS: Final = "XF?012345678"  # in the order of their values, from EXPLODED up
_HEADER: Final = re.compile(
    r"(\d{1,18})x(\d{1,18})/(\d{1,18})(?: at (\d{1,18}),(\d{1,18}))?(?: v(\d{1,18}))?"
)


class _Header(NamedTuple):
    width: int
    height: int
    mines: int
    first_click: Cell | None


def write_board(mask: Mask, first_click: Cell | None) -> str:
    click = "" if first_click is None else f" at {first_click[0]},{first_click[1]}"
    return _write(mask.view(np.int8), _BOARD_SYMBOLS, f"{np.count_nonzero(mask)}{click}")


def write_position(cells: Cells, mines: int) -> str:
    return _write(cells - EXPLODED, _POSITION_SYMBOLS, str(mines))


def read_board(text: str) -> tuple[Mask, Cell | None]:
    header, grid = _read(text, _BOARD_SYMBOLS)
    if header is not None and header.mines != (found := np.count_nonzero(grid)):
        raise InvalidInput(f"the header says {header.mines} mines, but the grid has {found}")
    return grid.view(np.bool_), None if header is None else header.first_click


def read_position(text: str, mines: int | None) -> tuple[Cells, int]:
    header, grid = _read(text, _POSITION_SYMBOLS)
    if mines is None:
        if header is None:
            raise InvalidInput("the position has no WxH/M header, so give its mine count")
        mines = header.mines
    return grid + np.int8(EXPLODED), as_int(mines, "mines")


def _write(grid: NDArray[np.int8], symbols: str, header_end: str) -> str:
    height, width = grid.shape
    lines = np.full((height, width + 1), ord("\n"), np.uint8)
    lines[:, 1:] = np.frombuffer(symbols.encode(), np.uint8)[grid]
    return f"{width}x{height}/{header_end}{lines.tobytes().decode()}"


def _read(text: str, symbols: str) -> tuple[_Header | None, NDArray[np.int8]]:
    if not isinstance(text, str):
        raise InvalidInput(f"expected text, not {show(text)}")
    rows = [(number, line.strip()) for number, line in enumerate(text.splitlines(), 1)]
    rows = [(number, line) for number, line in rows if line]
    header = _read_header(rows[0][1]) if rows else None
    if header is not None:
        del rows[0]
    if not rows:
        raise InvalidInput("the grid has no cells")
    width = len(rows[0][1]) if header is None else header.width
    if header is not None and header.height != len(rows):
        raise InvalidInput(f"the header says {header.height} rows, but the grid has {len(rows)}")
    stranger = re.compile(f"[^{re.escape(symbols)}]")
    for number, line in rows:
        if match := stranger.search(line):
            raise InvalidInput(
                f"line {number}, column {match.start() + 1}: {show(match[0])} is not one of "
                + " ".join(symbols)
            )
        if len(line) != width:
            raise InvalidInput(f"line {number} has {len(line)} cells, not {width}")
    values = bytes.maketrans(symbols.encode(), bytes(range(len(symbols))))
    grid = "".join(line for _, line in rows).encode().translate(values)
    return header, np.frombuffer(grid, np.int8).reshape(len(rows), width)


def _read_header(line: str) -> _Header | None:
    match = _HEADER.fullmatch(line)
    if match is None:
        return None
    width, height, mines, row, col, version = match.groups()
    if version is not None and int(version) != VERSION:
        raise InvalidInput(f"this text is in version {version} of the form: upgrade deminer")
    check_size(int(height), int(width))
    first_click = None if row is None else (int(row), int(col))
    return _Header(int(width), int(height), int(mines), first_click)
