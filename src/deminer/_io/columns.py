"""Lays out a table of names and figures."""

import unicodedata
from collections.abc import Sequence

from deminer._kernel.wording import printable


def aligned(rows: Sequence[Sequence[str]], encoding: str | None = None) -> str:
    """The first column to the left and the rest to the right, in what `encoding` can hold."""
    codec = encoding or "utf-8"
    names = [printable(row[0]).encode(codec, "backslashreplace").decode(codec) for row in rows]
    longest = max(map(_width, names))
    _, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    return "\n".join(
        "  ".join([name + " " * (longest - _width(name)), *map(str.rjust, row[1:], widths)])
        for name, row in zip(names, rows, strict=True)
    )


def _width(text: str) -> int:
    """In a terminal's columns."""
    spacing = (letter for letter in text if not unicodedata.combining(letter))
    return sum(1 + (unicodedata.east_asian_width(letter) in "WF") for letter in spacing)
