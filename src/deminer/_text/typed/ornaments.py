"""What people put round a grid that can pass for a line of its cells."""

import re
from collections.abc import Iterator, Sequence
from itertools import product
from typing import Final, NamedTuple

from deminer._kernel.wording import listed
from deminer._text.typed.cells import Table, without_odd_separators
from deminer._text.typed.labels import counts
from deminer._text.typed.parts import TextLine
from deminer._text.typed.vocabulary import CLUES, is_cell_word

# The cost of leaving an ornament out, by how sure it is that the marks are not cells.
SURE: Final = -8.0
EVEN: Final = 0.0
UNLIKELY: Final = 3.5

_BULLET: Final = re.compile(r" *+([-*+#•%]) ")
_SIDE_MARKS: Final = frozenset("-*#•./_~!")  # Cells are written with these too.
_ELLIPSIS: Final = "..."
_PLAIN: Final = frozenset(" \t,;|\"'[]")
_RULED: Final = frozenset("-=_~")  # Ruled lines are weighed with the rest of the frame.


class Plain(NamedTuple):
    """Rows from which an ornament was taken."""

    rows: list[TextLine]
    name: str
    cost: float


def without_bullets(rows: Sequence[TextLine]) -> Plain | None:
    """The rows less the mark of a list or a comment, where that is not spaced as the cells are."""
    rows = [row for row in rows if row.text.strip()]
    is_comment = len(rows) > 2 and (rows[0].text.strip()[:2], rows[-1].text.strip()) == ("/*", "*/")
    rows = rows[1:-1] if is_comment else rows
    found = [match for row in rows if (match := _BULLET.match(row.text))]
    if len(rows) < 2 or len(found) < len(rows) or len({match[0] for match in found}) > 1:
        return None
    kept = [row.part(found[0].end()) for row in rows]
    name = f"the {found[0][1]} before each row"
    if is_comment or all(re.fullmatch(r"\S{3,}+|\[.*\]", row.text) for row in kept):
        return Plain(kept, name, SURE)
    if found[0][1] == "#" and any(row.text.startswith("0") for row in kept):
        return Plain(kept, name, EVEN)  # A game would have opened the cell beside a 0.
    return None


def without_side_marks(table: Table) -> Iterator[tuple[Table, str, float]]:
    """The table less the odd marks that fill its first or last columns, and stand nowhere else.

    With it come the marks' name, and the cost of leaving them out.
    """
    columns = [set(column) for column in zip(*table, strict=True)]
    elsewhere = set(CLUES).union(*(column for column in columns if len(column) > 1))
    inner = [col for col, column in enumerate(columns) if column <= elsewhere]
    if len(table) < 2 or len(inner) < 2:
        return
    top, width = table[0], len(columns)
    for start, end in dict.fromkeys(product((inner[0], 0), (inner[-1] + 1, width))):
        marks, others = top[:start] + top[end:], top[start : inner[0]] + top[inner[-1] + 1 : end]
        is_odd = any(mark in _SIDE_MARKS or not is_cell_word(mark) for mark in marks)
        if not is_odd or not all(map(is_cell_word, others)):
            continue
        kept = [row[start:end] for row in table]
        kept = without_odd_separators(kept) or kept
        inside = set().union(*kept)
        if not inside.isdisjoint(marks) or inside <= set(CLUES):
            continue
        # A 0 has no covered neighbour, and there is no second way to write it.
        ends = [0] * (start > 0) + [-1] * (end < width)
        cost = SURE if any(row[at] == "0" for row in kept for at in ends) else UNLIKELY
        name = f"the {''.join(dict.fromkeys(marks))} beside each row"
        yield kept, name, cost
        if start and counts([row[0] for row in kept]):
            yield [row[1:] for row in kept], f"{name} and row labels", cost


def without_ellipses(rows: Sequence[TextLine]) -> Plain | None:
    """The rows less the dots that say that each goes on."""
    if len(rows) < 2 or not all(row.text.rstrip().endswith(_ELLIPSIS) for row in rows):
        return None
    cut = [row.part(0, len(row.text.rstrip().removesuffix(_ELLIPSIS).rstrip())) for row in rows]
    kept = [row for row in cut if row.text]
    if not kept or any("." in row.text for row in kept):
        return None
    is_sure = all(" " in row.text.strip() for row in kept)
    return Plain(kept, "the dots after each row", SURE if is_sure else UNLIKELY)


def without_banners(rows: list[TextLine]) -> Plain | None:
    """The rows less a first or last line that has nothing in common with those between."""
    filled = [row for row in rows if row.text.strip()]
    if len(filled) < 3 or is_column(filled):
        return None
    known = set().union(*(row.text for row in filled[1:-1]))
    banners = [row for row in (filled[0], filled[-1]) if _is_banner(row, known)]
    kept = [row for row in filled if row not in banners]
    if not banners or len(kept) < 2 or any(_marks(a) & _marks(b) for a in banners for b in kept):
        return None
    lengths = {len(row.text) for row in kept} | {len(row.text.split()) for row in kept}
    is_sure = len({len(row.text) for row in kept}) == 1 and all(
        abs(len(row.text.replace(" ", "")) - length) > 1 and len(row.text) != length
        for row in banners
        for length in lengths - {1}
    )
    name = listed([f"line {row.line + 1}" for row in banners])
    between = rows[rows.index(kept[0]) : rows.index(kept[-1]) + 1]
    return Plain(between, name, SURE if is_sure else UNLIKELY)


def is_column(rows: Sequence[TextLine]) -> bool:
    """Whether each line is one character. Then an odd one is a cell, and no banner or rule."""
    return all(len(row.text.strip()) == 1 for row in rows)


def _marks(row: TextLine) -> set[str]:
    return set(row.text) - _PLAIN


def _is_banner(row: TextLine, known: set[str]) -> bool:
    marks = _marks(row)
    if not marks or marks & (known | _RULED) or any(map(str.isalnum, marks)):
        return False
    return not set(row.text) & set("\t,;|[")
