"""Cuts rows into cells: at separators, at spaces, or by the columns in which the symbols stand."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise, product
from math import gcd
from typing import Final, NamedTuple, TypeAlias
from unicodedata import east_asian_width

from deminer._text.told import EMPTY
from deminer._text.typed.labels import Ruler
from deminer._text.typed.parts import TextLine
from deminer._text.typed.vocabulary import as_symbol, is_cell_word

Table: TypeAlias = list[list[str]]

PADDING: Final = 4  # the cost of taking empty cells for no cells
_BESIDE_A_ZERO: Final = 1.5  # of the same, where a game would have opened them
_UNEVEN: Final = 3.5  # of taking uneven gaps for plain spaces
_STRAY_SPACES: Final = 2
_EMPTY_COLUMN: Final = 1.5
_MOST_CELLS: Final = 2_000_000

_SEPARATORS: Final = tuple(map(re.compile, ("\t", ",", ";", r"\|", "&", r"\] ?\[", r"\) ?\(")))
_PUNCTUATION: Final = {EMPTY, *"-.:/_+=~·,;|<>{}"}  # Most may be cells, or else separators.
_STRIDES: Final = [(step, start) for step in (2, 3, 4) for start in range(step)]
_LEFT_WALL: Final = re.compile(r""" *+[|\[({"'`]""")
_RIGHT_WALL: Final = re.compile(r""" *+[,;+]? ?(?:[|\])}`]|["'](?:n\\)?)""")  # of a reversed row
_WORD: Final = re.compile(r"\S++")
_SPACED: Final = re.compile(r"\s*+\S \S \S \S")
_NO_CELL: Final = re.compile(r'[|\t,"\[\]─┼]')


class Strip(NamedTuple):
    """Rows with no labels, and whether something on each side shows where they end."""

    rows: list[TextLine]
    is_walled_left: bool = False
    is_walled_right: bool = False
    has_left_labels: bool = False
    has_right_labels: bool = False


class Split(NamedTuple):
    table: Table
    cost: float = 0
    is_ragged: bool = False  # its only empty cells are those that short rows lack


def splits(strip: Strip, ruler: Ruler | None) -> Iterator[Split]:
    """Each way to cut the rows into equally many cells."""
    for split in _plain_splits(strip, ruler):
        if table := without_odd_separators(split.table):
            yield split._replace(table=table)
            split = split._replace(cost=split.cost + PADDING * (len(table[0]) > 3))
        yield split


def without_odd_separators(table: Table) -> Table | None:
    """The evenly spaced columns between which stands only punctuation that is in none of them."""
    top = table[0]
    for step, start in _STRIDES:
        between = [col for col in range(len(top)) if col % step != start]
        marks = {top[col] for col in between}
        if len(top) - len(between) < 3 or not all(map(_may_separate, marks)):
            continue
        kept = [row[start::step] for row in table]
        is_regular = all(row[col] == top[col] for row in table for col in between)
        if is_regular and all(map(marks.isdisjoint, kept)):
            return kept
    return None


def _may_separate(mark: str) -> bool:
    return mark in _PUNCTUATION or not (mark[-1].isalnum() or is_cell_word(mark))


def _plain_splits(strip: Strip, ruler: Ruler | None) -> Iterator[Split]:
    inner = without_walls(strip)
    if separated := next(_at_separators(inner.rows), None):
        yield from _with_margins(separated, strip, inner)
        return
    if any(_NO_CELL.search(row.text.strip()) for row in inner.rows):
        return
    words = [list(_WORD.finditer(row.text)) for row in inner.rows]
    table = _as_table([[word[0] for word in row] for row in words])
    is_spaced = table is not None
    if table:
        yield Split(table, 0 if _is_even(words) else _UNEVEN)
    elif table := _two_columns_each(inner.rows):
        yield Split(table)
    if all(len(row) == 1 for row in words) and len({row[0].span() for row in words}) > 1:
        packed = [list(row[0][0]) for row in words]  # with stray spaces round them
        if table := _as_table(packed):
            yield Split(table, _STRAY_SPACES)
    yield from _by_columns(inner, ruler, is_spaced)


def without_walls(strip: Strip) -> Strip:
    """The strip less a bar, bracket or quote that begins, or ends, every row."""
    rows = strip.rows
    lefts = [match.end() for row in rows if (match := _LEFT_WALL.match(row.text))]
    if len(lefts) == len(rows) and not strip.is_walled_left:
        strip = strip._replace(rows=list(map(TextLine.part, rows, lefts)), is_walled_left=True)
    rows = strip.rows
    rights = [match.end() for row in rows if (match := _RIGHT_WALL.match(row.text[::-1]))]
    if len(rights) == len(rows) and not strip.is_walled_right:
        rows = [row.part(0, len(row.text) - end) for row, end in zip(rows, rights, strict=True)]
        strip = strip._replace(rows=rows, is_walled_right=True)
    return strip


def written_cells(rows: Sequence[TextLine]) -> Table:
    """The likeliest cut of rows that have no sound one, by which to tell what is wrong."""
    for separator in _SEPARATORS:
        if 2 * sum(bool(separator.search(row.text.strip())) for row in rows) > len(rows):
            return [separator.split(row.text) for row in rows]
    is_spaced = 2 * sum(" " in row.text.strip() for row in rows) > len(rows)
    return [row.text.split() if is_spaced else list(row.text.strip()) for row in rows]


def _at_separators(rows: list[TextLine]) -> Iterator[Table]:
    for separator in _SEPARATORS:
        if not separator.search(rows[0].text):
            continue
        # Only some rows may end in a separator that closes no cell, as all but a list's last do.
        for texts in ([row.text for row in rows], [row.text.rstrip(" ,;") for row in rows]):
            if table := _as_table([separator.split(text) for text in texts]):
                yield table


def _as_table(written: Table) -> Table | None:
    width = len(written[0])
    if width < 2 or any(len(row) != width for row in written):
        return None
    table = [list(map(as_symbol, row)) for row in written]
    return None if any(None in row for row in table) else table  # type: ignore[return-value]


def _with_margins(table: Table, strip: Strip, inner: Strip) -> Iterator[Split]:
    """The table as it is, less its empty margins, and with those that passed for walls."""
    yield Split(table)
    filled = [col for col, cells in enumerate(zip(*table, strict=True)) if any(cells)]
    lines = [index for index, row in enumerate(table) if any(row)]
    if filled:
        rows = table[lines[0] : lines[-1] + 1]
        for trimmed in ([row[filled[0] : filled[-1] + 1] for row in rows], rows):
            if trimmed != table:
                yield Split(trimmed, _BESIDE_A_ZERO if _hides_zero(table, trimmed) else PADDING)
    if "|" not in inner.rows[0].text:
        return
    left = inner.is_walled_left and not strip.is_walled_left
    right = inner.is_walled_right and not strip.is_walled_right
    is_padded = all(row.text[0] == row.text[-1] == " " for row in strip.rows)
    if is_padded or (left != right):
        yield Split(
            [[EMPTY] * left + row + [EMPTY] * right for row in table], strip.has_left_labels
        )


def _hides_zero(table: Table, trimmed: Table) -> bool:
    """Whether the table's margins put a 0 beside an empty cell, as nothing else does."""

    def has_contact(cells: Table) -> bool:
        lines = (*cells, *zip(*cells, strict=True))
        return any({a, b} == {"0", EMPTY} for line in lines for a, b in pairwise(line))

    return has_contact(table) and not has_contact(trimmed)


def _two_columns_each(rows: list[TextLine]) -> Table | None:
    """Cells as a terminal makes them square: an emoji, a symbol twice, or a digit and a space."""
    wide = {c for c in set().union(*(row.text for row in rows)) if east_asian_width(c) == "W"}
    texts = [row.text.translate({ord(c): 2 * c for c in wide}) for row in rows]
    width, whole = max(map(len, texts)), "\n".join(texts)
    is_likely = re.search(r"(\S)\1", whole) and re.search("[1-8] | [1-8]", whole)
    if not is_likely or width * len(texts) > _MOST_CELLS or re.search("[0-9]{2}", whole):
        return None
    table = [[text[at : at + 2].ljust(2) for at in range(0, width, 2)] for text in texts]
    pairs = set().union(*table)
    unlike = {pair for pair in pairs if pair[0] != pair[1]}
    if any(2 * pair.strip() in pairs for pair in unlike):  # as in a ruled line over spaced rows
        return None
    if not any(all(pair[side] == " " for pair in unlike) for side in (0, 1)):
        return None
    return _as_table([[pair.strip()[:1] for pair in row] for row in table])


def _is_even(words: list[list[re.Match[str]]]) -> bool:
    """Whether no gap is wide enough to hide a cell."""
    if any(len(word[0]) > 1 for row in words for word in row):
        return True
    steps = {b.start() - a.start() for row in words for a, b in pairwise(row)}
    return max(steps) < 2 * min(steps)


def _by_columns(strip: Strip, ruler: Ruler | None, is_spaced: bool) -> Iterator[Split]:
    """Cuts in which a space may be a cell. With a pitch of 1, every character is one."""
    rows = strip.rows
    starts = {row.column for row in rows}
    if len(starts) > 1 and not _is_aligned(rows):  # Labels of two digits push their rows along.
        strip = strip._replace(rows=[row._replace(column=min(starts)) for row in rows])
    # One stray character must not turn the gaps of spaced rows into cells.
    has_gaps = 2 * sum(bool(_SPACED.match(row.text)) for row in rows) > len(rows)
    for marks, reach in _placings(strip.rows):
        used = sorted({column for row in marks for column in row})
        for step in _pitches(used, ruler, reach):
            columns = range(used[0], used[-1] + 1, step)
            if len(columns) * len(rows) > _MOST_CELLS or (has_gaps and step == 1):
                continue
            table = [[row.get(column, EMPTY) for column in columns] for row in marks]
            cost = min(_EMPTY_COLUMN * (len(columns) - len(used)), 6) * (
                is_spaced and len(used) > 2
            )
            has_gap = any(map(_has_gap, table))
            is_ragged = not has_gap and any(
                row.column + len(row.text) <= used[-1] for row in strip.rows
            )
            if is_ragged and _is_one_row_off(strip.rows):
                continue
            margins = _margins(strip, columns, ruler, reach)
            most = max((after for _, after in margins), default=0)
            for before, after in margins:
                if (before + len(columns) + after) * len(rows) <= _MOST_CELLS:
                    # Where spaces are cells, those that end every row are hardly there by chance.
                    lost = PADDING * (has_gap and after < most and not strip.is_walled_right)
                    wide = [[EMPTY] * before + row + [EMPTY] * after for row in table]
                    yield Split(wide, cost + lost, is_ragged)


def _placings(rows: list[TextLine]) -> Iterator[tuple[list[dict[int, str]], int]]:
    """Each row's symbols by their columns, and how far a symbol may reach to the left of its own.

    A number such as -1 stands in the column of its last character, or else of its first.
    """
    words = [[(row.column, word) for word in _WORD.finditer(row.text)] for row in rows]
    written = {word[0] for row in words for _, word in row}
    reach = max(map(len, written), default=0) - 1
    if reach > 0 and None not in map(as_symbol, written):
        for is_right in (True, False):
            marks = [
                {
                    x + (word.end() - 1 if is_right else word.start()): as_symbol(word[0]) or EMPTY
                    for x, word in row
                }
                for row in words
            ]
            used = {column for row in marks for column in row}
            # With no lone digit among them, 11 above 11 are four clues, not two covered cells.
            is_one_column = (
                len(used) == 1 and all(map(str.isdigit, written)) and min(map(len, written)) == 1
            )
            if is_one_column or gcd(*(column - min(used) for column in used)) > reach + 1:
                yield marks, reach * is_right
                if any(not word.isdigit() for word in written if len(word) > 1) or len(used) > 3:
                    return
                break
    if reach >= 0:
        yield list(map(_marks, rows)), 0


def _pitches(used: list[int], ruler: Ruler | None, reach: int) -> list[int]:
    """How far apart the cells may stand, given the columns that are written in."""
    pitch = gcd(*(column - used[0] for column in used))
    steps = {b - a for a, b in pairwise(ruler.columns)} if ruler else set()
    if len(steps) == 1 and pitch % min(steps) == 0:
        return list(steps)
    steps = {step for step in (pitch, 2, 3, 4) if step and pitch % step == 0}
    if pitch < 2 or len(used) == 2:
        steps.add(1)
    return sorted(step for step in steps if not reach or step > reach + 1)


def _marks(row: TextLine) -> dict[int, str]:
    return {
        row.column + index: as_symbol(character) or character
        for index, character in enumerate(row.text)
        if not character.isspace()
    }


def _is_one_row_off(rows: list[TextLine]) -> bool:
    """Whether all the rows but one end together, so that the one is more likely a slip."""
    ends = Counter(row.column + len(row.text) for row in rows)
    return max(ends.values()) >= len(rows) - 1


def _has_gap(cells: list[str]) -> bool:
    return any(cell == EMPTY and following != EMPTY for cell, following in pairwise(cells))


def _is_aligned(rows: list[TextLine]) -> bool:
    """Whether rows that start in different columns have their cells in the same ones."""
    first = min(row.column for row in rows)
    late = [row for row in rows if row.column > first]
    early = [row for row in rows if row.column == first]
    return min(map(_indent, late)) + late[0].column == min(map(_indent, early)) + first


def _indent(row: TextLine) -> int:
    return len(row.text) - len(row.text.lstrip()) if row.text.strip() else _MOST_CELLS


def _margins(strip: Strip, columns: range, ruler: Ruler | None, reach: int) -> set[tuple[int, int]]:
    """How many empty cells may stand before and after the columns that are written in."""
    step, rows = columns.step, strip.rows
    if ruler and {b - a for a, b in pairwise(ruler.columns)} == {step}:
        before, offset = divmod(columns[0] - ruler.columns[0], step)
        after = len(ruler.labels) - len(columns) - before
        is_over_labels = ruler.columns[0] < rows[0].column or (
            strip.has_right_labels and ruler.columns[-1] >= rows[0].column + len(rows[0].text)
        )
        if min(before, after) >= 0 and not offset and not is_over_labels:
            return {(before, after)}
    room_before = columns[0] - reach - max(row.column for row in rows)
    ends = [row.column + len(row.text) for row in rows if row.text]
    room_after = min(ends, default=0) - 1 - columns[-1]
    befores = _cells_in(room_before, step, strip.is_walled_left or strip.has_left_labels)
    afters = _cells_in(room_after, step, strip.is_walled_right or strip.has_right_labels)
    if strip.has_left_labels and not strip.is_walled_left:
        befores = {min(befores)}  # The space after a label is no cell.
    if strip.is_walled_left and strip.is_walled_right and room_before == 0:
        afters = {max(afters)}  # One wall has no gap, so nor has the other.
    if ruler:
        spare = len(ruler.labels) - len(columns)
        if len(set(ends)) > 1:  # The rows were trimmed, so any number may be missing.
            afters = set(range(spare + 1))
        return {(before, spare - before) for before in befores if spare - before in afters}
    return set(product(befores, afters))


def _cells_in(room: int, step: int, is_bounded: bool) -> set[int]:
    """How many cells some spaces may be. They may also be a gap, or with no bound an indent."""
    room = max(room, 0)
    most = room // step
    return {most, max(room - 1, 0) // step} if is_bounded else {most, 0}
