"""The ways to take a block of lines as a grid, with or without what stands round it."""

import re
from collections.abc import Iterator, Sequence
from typing import Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from deminer._text.told import EMPTY
from deminer._text.typed import labels, ornaments
from deminer._text.typed.cells import Strip, Table, splits
from deminer._text.typed.drafts import (
    NARROW,
    RowsDraft,
    coincidence,
    fault_of,
    find_drafts,
    numbers_in,
    trim,
    with_and_without,
)
from deminer._text.typed.parts import MineCount, NoGrid, TextLine
from deminer._text.typed.vocabulary import CLUES, LEVELS

_MOST_SYMBOLS: Final = 40

_LONE_LABELS: Final = 2  # the cost of labels on the rows alone, or the columns alone
_ODD_LABELS: Final = 4  # of those that start from neither 0, 1 nor A
_SHIFTED_LABELS: Final = 7  # of those that stand a cell away from their columns
_BORDER: Final = 3.5


class Framing(NamedTuple):
    """A grid of symbols. `codes` indexes `symbols`, which begins with the clues 0 to 8."""

    codes: NDArray[np.intp]
    symbols: tuple[str, ...]
    cost: float
    rows: Sequence[TextLine]
    left_out: tuple[str, ...]  # what was not taken as cells, in words
    stated: MineCount | None = None
    trouble: str = ""  # why it cannot be taken, though it may be what was meant
    is_ragged: bool = False

    def place(self, symbol: str) -> str:
        """Where the symbol is first written."""
        for row in self.rows:
            if symbol and symbol in row.text:
                return row.place(row.text.index(symbol))
        index = int((self.codes == self.symbols.index(symbol)).any(axis=1).argmax())
        return self.rows[index].place()


def find_frames(rows: list[TextLine]) -> list[Framing]:
    cheapest: dict[object, Framing] = {}
    for draft in find_drafts(rows):
        for frame in _frames_of(draft) if draft.rows else ():
            key = frame.codes.shape, frame.codes.tobytes(), frame.symbols, frame.stated
            if key not in cheapest or frame.cost < cheapest[key].cost:
                cheapest[key] = frame
    return list(cheapest.values())


def without_size_as_row(frames: list[Framing], rows: list[TextLine]) -> list[Framing]:
    """The frames that take no size for a row. A size that none of them has is refused."""
    rows = trim(rows)
    for line, rest in ((rows[0], rows[1:]), (rows[-1], rows[:-1])) if len(rows) > 1 else ():
        if not _is_size(line, rest):
            continue
        if kept := [frame for frame in frames if all(row.line != line.line for row in frame.rows)]:
            return kept
        if not (unsized := find_frames(rest)):
            raise NoGrid(fault_of(rest))
        height, width = min(unsized, key=lambda frame: frame.cost).codes.shape
        raise NoGrid(
            f"{line.place()}: the size says {line.text.strip()}, but the grid is {width}x{height}: "
            f"mend or remove it, or if it is a row, put {width}x{height + 1} above the grid"
        )
    return frames


def _is_size(line: TextLine, rows: list[TextLine]) -> bool:
    """Whether a line such as 9x9 is a size. `1x2` may be two clues and a marked mine."""
    numbers, text = numbers_in(line), line.text.strip()
    sides = numbers[:2]
    if not sides or not re.match("[0-9]++( *+)[xX×*]\\1[0-9]", text):
        widths = {len(re.findall(r"[^\s,;]++", row.text)) for row in rows}
        return sides in LEVELS and len(numbers) not in widths
    in_no_row = set(text).difference(*(row.text for row in rows))
    is_odd_row = in_no_row & set("xX×") or re.search("0 *+[xX×]", text)  # No 0 touches a mine.
    if sides in LEVELS or "9" in in_no_row or (is_odd_row and min(sides) > 2):
        return True
    is_short = any(len(row.text) > len(line.text) for row in rows)
    return is_short and re.fullmatch("[0-9]++x[0-9]++", line.text) is not None


def _frames_of(draft: RowsDraft) -> Iterator[Framing]:
    for strip, side_labels, cost in _strips(draft.rows):
        ruler = draft.ruler
        if ruler and ruler.has_corner and not strip.has_left_labels:
            continue
        cost += _ODD_LABELS * sum(
            len(names) == 2 for names in (side_labels, ruler.labels if ruler else ())
        )
        if ruler and not side_labels:
            cost += _cost_alone(ruler.labels)
        elif side_labels and not ruler:
            cost += _cost_alone(side_labels)
        left_out = (*draft.left_out, "row labels") if side_labels else draft.left_out
        is_shifted = ruler is not None and any(
            has_labels and labels.is_over_row_labels(ruler, draft.rows[0], side_labels[0], end)
            for has_labels, end in ((strip.has_left_labels, 0), (strip.has_right_labels, -1))
        )
        for table, split_cost, is_ragged in splits(strip, ruler):
            # The corner may hold a 0, above the labels of the rows.
            spare = len(ruler.labels) - len(table[0]) if ruler else 0
            split_cost += _SHIFTED_LABELS * (is_shifted and not spare)
            framed = whole = draft._replace(
                cost=draft.cost + cost + split_cost, left_out=left_out, is_ragged=is_ragged
            )
            for inside, name, ornament_cost in () if ruler else ornaments.without_side_marks(table):
                kept, less = with_and_without(whole, name, ornament_cost)
                framed = max(framed, kept, key=lambda each: each.cost)
                yield from _as_frames(inside, less)
            if spare == 0 or (
                spare == 1 and ruler and ruler.labels[0] == "0" and side_labels[:1] == ["1"]
            ):
                yield from _as_frames(table, framed)


def _strips(rows: list[TextLine]) -> Iterator[tuple[Strip, list[str], float]]:
    """The rows with and without each side's labels: the strip, the labels, and the cost."""
    lefts = list(labels.left_labels(rows))
    for left in (None, *lefts):
        rights = list(labels.right_labels(left.rows if left else rows))
        for right in (None, *rights):
            if left and right and left.labels != right.labels:
                continue
            taken = right or left
            strip = Strip(
                taken.rows if taken else rows,
                bool(left and left.is_walled),
                bool(right and right.is_walled),
                left is not None,
                right is not None,
            )
            passed = [
                found[0] for found, side in ((lefts, left), (rights, right)) if found and not side
            ]
            cost = sum(coincidence(side.labels) for side in passed)
            yield strip, taken.labels if taken else [], cost


def _cost_alone(names: Sequence[str]) -> float:
    return _LONE_LABELS + _ODD_LABELS * (len(names) < 3 or not labels.starts_as_usual(names))


def _as_frames(table: Table, draft: RowsDraft) -> Iterator[Framing]:
    others = sorted(set().union(*table).difference(CLUES))
    if len(others) > _MOST_SYMBOLS:
        return
    symbols = (*CLUES, *others)
    code_of = {symbol: code for code, symbol in enumerate(symbols)}.__getitem__
    codes = np.array([list(map(code_of, row)) for row in table], np.intp)
    agrees, count = _check_numbers(draft.numbers, *codes.shape)
    if agrees:
        cost = draft.cost + NARROW * (min(codes.shape) < 3)
        yield Framing(
            codes, symbols, cost, draft.rows, draft.left_out, count, draft.trouble, draft.is_ragged
        )
    if min(codes.shape) > 3 and table[0][0] not in (EMPTY, *CLUES):
        inside = [row[1:-1] for row in table[1:-1]]
        if np.count_nonzero(codes == codes[0, 0]) == codes.size - codes[1:-1, 1:-1].size and (
            codes[0, 0] not in codes[1:-1, 1:-1]
        ):
            left_out = (*draft.left_out, f"the border of {table[0][0]}")
            yield from _as_frames(
                inside, draft._replace(cost=draft.cost + _BORDER, left_out=left_out)
            )


def _check_numbers(
    lines: Sequence[tuple[int, ...]], height: int, width: int
) -> tuple[bool, MineCount | None]:
    """Whether lines of numbers can be the grid's size and count, and the count if so."""
    numbers = [number for line in lines for number in line]
    size = sorted((height, width))
    if len(numbers) == 1:  # One number may also be the side of a square.
        is_side = size == 2 * numbers
        return numbers[0] <= height * width, None if is_side else MineCount(numbers[0])
    if not numbers or sorted(numbers) == size:
        return True, None
    if len(numbers) == 2 and len(lines) == 2 and size == 2 * numbers[:1]:
        return True, MineCount(numbers[1])
    if len(numbers) == 3 and sorted(numbers[:2]) == size:
        return numbers[2] <= height * width, MineCount(numbers[2])
    if len(numbers) == 3 and len(lines[0]) == 1 and sorted(numbers[1:]) == size:
        return True, MineCount(numbers[0])
    return False, None
