"""Lays out a table of names and figures."""

from collections.abc import Sequence

from deminer._kernel.wording import printable


def aligned(rows: Sequence[Sequence[str]], encoding: str | None = None) -> str:
    """The first column to the left and the rest to the right, in what `encoding` can hold."""
    from rich.cells import cell_len

    codec = encoding or "utf-8"
    names = [printable(row[0]).encode(codec, "backslashreplace").decode(codec) for row in rows]
    longest = max(map(cell_len, names))
    _, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    return "\n".join(
        "  ".join([name + " " * (longest - cell_len(name)), *map(str.rjust, row[1:], widths)])
        for name, row in zip(names, rows, strict=True)
    )
