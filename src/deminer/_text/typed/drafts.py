"""What stands above, below and between a grid's rows: sizes, column labels, ruled lines."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise, product
from typing import Final, NamedTuple

from deminer._kernel.checks import show
from deminer._text.typed import labels, ornaments
from deminer._text.typed.cells import PADDING, Strip, without_walls, written_cells
from deminer._text.typed.labels import Ruler
from deminer._text.typed.parts import TextLine
from deminer._text.typed.vocabulary import as_symbol

NARROW: Final = 3  # of a grid under three cells across
_RULE_OF_CELLS: Final = 4  # of a ruled line drawn with a symbol that cells have too

_SURE_RULE: Final = re.compile(r"[\s|+:=_-]*?(?:[─┼]|[-=]\+|\+[-=]|:-|-:|-- ?\| ?--)[\s|+:=_─┼-]*+")
_MAYBE_RULE: Final = re.compile(r"[\s|,;\"]*+(?:([-=_~])(?:\1|[\s|,;])*+)?")
_BOX_EDGE: Final = re.compile(r"\s*+[^\s|\d=-][-=]{3,}+[^\s|\d]\s*+")  # of a box with any corners
_SHORT_RULE: Final = re.compile(r"[\s|]*+-(?: *+\| *+-)++[\s|]*+")
_NUMBERS: Final = re.compile(
    r"\s*+([0-9]{1,6})(?:[\s,;x×X*]++([0-9]{1,6})(?:[\s,;/x×X]++([0-9]{1,6}))?)?[\s,;]*+"
)


class RowsDraft(NamedTuple):
    """Lines on their way to being a frame."""

    rows: list[TextLine]
    cost: float = 0
    left_out: tuple[str, ...] = ()
    numbers: tuple[tuple[int, ...], ...] = ()  # of each line that gives a size or a count
    ruler: Ruler | None = None
    trouble: str = ""
    is_ragged: bool = False


def find_drafts(rows: list[TextLine]) -> list[RowsDraft]:
    """Each way to take some of the lines for the rows."""
    drafts = [*_markdown(rows), *_from_one_line(rows)]
    for stage in (_numbers_above, _numbers_below, _ornaments, _rulers, _rules):
        drafts = [after for draft in drafts if trim(draft.rows) for after in stage(draft)]
    return drafts


def fault_of(rows: list[TextLine]) -> str:
    """Why some lines have no frame."""
    rows = next(_from_one_line(rows), RowsDraft(_without_rules(rows))).rows
    rows = [row for row in rows if row.text.strip(" \t|")]
    ruler = labels.as_ruler(rows[0]) if len(rows) > 2 else None
    if len(rows) > 2 and ((ruler and len(ruler.labels) > 2) or _NUMBERS.fullmatch(rows[0].text)):
        rows = rows[1:]
    if not rows:
        return "the grid has no cells"
    rows = without_walls(Strip(rows)).rows
    table = written_cells(rows)
    width = Counter(map(len, table)).most_common(1)[0][0]
    for row, cells in zip(rows, table, strict=True):
        for cell in cells:
            if as_symbol(cell) is None:
                hint = ": the array was printed in part" if cell.strip() == "..." else ""
                return (
                    f"{row.place(row.text.find(cell))}: {show(cell.strip())} is no one cell{hint}"
                )
        if len(cells) != width:
            place = row.place(min(width, len(cells)) if len(cells) == len(row.text) else None)
            return f"{place}: the row has {len(cells)} cells, not {width}"
    return f"{rows[0].place()}: the rows do not agree with their labels, or with the size given"


def trim(rows: list[TextLine]) -> list[TextLine]:
    """The rows less the blank lines round them. Spaces as long as the others may be cells."""
    filled = [index for index, row in enumerate(rows) if row.text.strip(" ")]
    if not filled:
        return []
    first, last = filled[0], filled[-1]
    length = max(len(rows[index].text) for index in filled)
    while first and len(rows[first - 1].text) == length:
        first -= 1
    while last + 1 < len(rows) and len(rows[last + 1].text) == length:
        last += 1
    return rows[first : last + 1]


def _without_rules(rows: list[TextLine]) -> list[TextLine]:
    """The rows less the ruled lines that cannot be rows."""
    rows = [row for row in rows if not _SURE_RULE.fullmatch(row.text)]
    if any(row.text.lstrip().startswith("|") for row in rows):
        rows = [row for row in rows if not _BOX_EDGE.fullmatch(row.text)]
    solid = [row.text for row in rows if not _MAYBE_RULE.fullmatch(row.text)]
    solid = [
        text for text in solid if not re.fullmatch(r"[0-9]{1,2}(?:[x ][0-9]{1,2}){0,2}", text)
    ] or solid
    if not solid:
        return rows
    is_packed = any(
        re.search(r"(?!-?[1-9][0-9]?\b)[^\s|,;\"'\[\]]{2}|^\s*+\S++\s*+$", t) for t in solid
    )
    lengths = {len(text.strip()) for text in solid} | {len(text) for text in solid}
    cell_words = set(re.findall(r"[^\s|,;]++", " ".join(solid)))

    def is_rule(row: TextLine) -> bool:
        rule, line = _MAYBE_RULE.fullmatch(row.text), row.text.strip()
        if not rule or not rule[1] or 2 * rule[1] not in line:
            return False
        if (words := set(re.findall(r"[^\s|,;]++", line))) == {"--"} and words <= cell_words:
            return False
        if not is_packed or (re.search(r"[^\s|][ |,;]++[^\s|]", line) and len(line) > max(lengths)):
            return True
        slack = any(rule[1] in text for text in solid)  # It may be a row with a slip in it.
        return not min(lengths) - slack <= len(line) <= max(lengths) + slack

    return [row for row in rows if not is_rule(row)]


def _markdown(rows: list[TextLine]) -> Iterator[RowsDraft]:
    """The rows with and without a second line of `|-|-|`, which may be a rule or cells."""
    kept = _without_rules(rows)
    table = [row for row in kept if "|" in row.text]
    are_dashes = [bool(_SHORT_RULE.fullmatch(row.text)) for row in table[:2]]
    if len(kept) < len(rows) or len(table) < 3 or are_dashes != [False, True]:
        yield RowsDraft(kept)
        return
    rest = [row for row in kept if row is not table[1]]
    yield RowsDraft(kept, PADDING * all("-" not in row.text for row in rest))
    yield RowsDraft(rest, left_out=("the rule under the heading",))


def _from_one_line(rows: list[TextLine]) -> Iterator[RowsDraft]:
    """The rows of a grid that is written on one line, as in a chat."""
    filled = [row for row in rows if row.text.strip()]
    if len(filled) != 1:
        return
    for separator in "/;|, ":
        pieces = re.finditer(
            rf"[^{separator}\s\[\]](?:[^{separator}\[\]]*[^{separator}\s\[\]])?", filled[0].text
        )
        parts = [filled[0].part(*piece.span())._replace(column=0) for piece in pieces]
        if len(parts) > 1 and min(len(part.text) for part in parts) > 2:
            yield RowsDraft(parts, -NARROW)
            return


def _ornaments(draft: RowsDraft) -> Iterator[RowsDraft]:
    for take in (ornaments.without_bullets, ornaments.without_ellipses, ornaments.without_banners):
        if found := take(trim(draft.rows)):
            kept, less = with_and_without(draft, found.name, found.cost)
            yield kept
            draft = less._replace(rows=found.rows)
    yield draft


def with_and_without(draft: RowsDraft, ornament: str, cost: float) -> tuple[RowsDraft, RowsDraft]:
    """An ornament that may well be cells is left out only where a size says so."""
    less = draft._replace(left_out=(*draft.left_out, ornament))
    if cost < 0:
        return draft._replace(cost=draft.cost - cost), less
    trouble = (
        f"{ornament} may be cells or an ornament: "
        "remove it, or put the grid's size, as WxH, on a line above it"
    )
    return draft, less._replace(cost=draft.cost + cost, trouble="" if draft.numbers else trouble)


def _numbers_above(draft: RowsDraft) -> Iterator[RowsDraft]:
    yield draft
    for _ in range(2):
        rows = trim(draft.rows)
        if len(rows) < 2 or not (numbers := numbers_in(rows[0])):
            return
        draft = _less_numbers(draft, rows[0], rows[1:], numbers)
        yield draft


def _numbers_below(draft: RowsDraft) -> Iterator[RowsDraft]:
    yield draft
    rows = trim(draft.rows)
    if len(rows) > 1 and (numbers := numbers_in(rows[-1])):
        yield _less_numbers(draft, rows[-1], rows[:-1], numbers)


def numbers_in(row: TextLine) -> tuple[int, ...]:
    match = _NUMBERS.fullmatch(row.text)
    numbers = [number for number in match.groups() if number] if match else []
    return () if any(re.match("0[0-9]", number) for number in numbers) else tuple(map(int, numbers))


def _less_numbers(
    draft: RowsDraft, line: TextLine, rows: list[TextLine], numbers: tuple[int, ...]
) -> RowsDraft:
    is_row_long = len(numbers) == 1 and len(line.text) == max(len(row.text) for row in rows)
    return draft._replace(
        rows=rows, cost=draft.cost + 9 * is_row_long, numbers=(*draft.numbers, numbers)
    )


def _rulers(draft: RowsDraft) -> Iterator[RowsDraft]:
    rows = trim(draft.rows)
    tops, bottoms = _ruler_at(rows), _ruler_at(rows[::-1])
    for (above, top), (below, bottom) in product(tops, bottoms):
        kept = trim(rows[above : len(rows) - below])
        if not kept or (top and bottom and top.labels != bottom.labels):
            continue
        ruler, cost = top or bottom, draft.cost
        for found, taken in ((tops, top), (bottoms, bottom)):
            if (passed := found[-1][1]) and not taken and not passed.has_corner:
                cost += coincidence(passed.labels)
        left_out = (*draft.left_out, "column labels") if ruler else draft.left_out
        yield draft._replace(rows=kept, cost=cost, left_out=left_out, ruler=ruler)


def _ruler_at(rows: list[TextLine]) -> list[tuple[int, Ruler | None]]:
    """No ruler, and any with which the rows begin, each with the number of lines that it takes."""
    empty = next((index for index, row in enumerate(rows) if row.text.strip(" \t,;")), 0)
    if empty:  # A spreadsheet's empty rows outside its labels are no cells.
        return [(lines and empty + lines, ruler) for lines, ruler in _ruler_at(rows[empty:])]
    if len(rows) > 2:
        for units, tens in ((rows[0], rows[1]), (rows[1], rows[0])):
            if (ruler := labels.as_ruler(units)) and labels.is_tens_of(tens, ruler):
                return [(0, None), (2, ruler)]
    ruler = labels.as_ruler(rows[0]) if len(rows) > 1 else None
    return [(0, None), (1, ruler)] if ruler else [(0, None)]


def coincidence(edge: Sequence[str]) -> float:
    """The cost of an edge whose cells count as labels do. Letters pay as symbols."""
    return {2: 0, 3: 1, 4: 3}.get(len(edge), 7) if edge[0].isdigit() else 0


def _rules(draft: RowsDraft) -> Iterator[RowsDraft]:
    """With and without the lines that may be ruled or blank, or else rows."""
    yield draft
    rows = [row for row in draft.rows if row.text.strip()]
    is_spaced = all(not (a.text.strip() and b.text.strip()) for a, b in pairwise(draft.rows))
    if is_spaced and 1 < len(rows) < len(draft.rows):
        yield from _rules(draft._replace(rows=rows))
        return
    rows = draft.rows
    rules = [_MAYBE_RULE.fullmatch(row.text) for row in rows]
    solid = [row for row, rule in zip(rows, rules, strict=True) if not rule]
    if not solid or len(solid) == len(rows) or ornaments.is_column(rows):
        return
    drawn = {rule[1] for rule in rules if rule and rule[1]}
    is_in_cells = any(symbol in row.text for symbol in drawn for row in solid)
    heights = [len(list(run)) for is_rule, run in groupby(map(bool, rules)) if not is_rule]
    is_ruled = set(heights) == {1} and len(heights) > 1
    if is_ruled or not is_in_cells or next(labels.left_labels(solid), None):
        is_drawn = any(rule[1] and 2 * rule[1] in rule[0] for rule in rules if rule)
        cost, trouble = draft.cost + (0 if is_ruled or is_drawn else PADDING), draft.trouble
        if len(heights) > 1 and len(set(heights)) == 1 and not is_ruled:
            trouble = (
                f"{solid[heights[0]].place()}: this may be one grid or {len(heights)}: "
                "remove the lines between, or put a WxH/M header above each grid"
            )
        left_out = (*draft.left_out, "ruled lines") if drawn else draft.left_out
        yield draft._replace(rows=solid, cost=cost, left_out=left_out, trouble=trouble)
    unspaced = [row for row in rows if row.text.strip(" ")]
    if len(solid) < len(unspaced) < len(rows):
        yield draft._replace(rows=unspaced, cost=draft.cost + PADDING)
    # A table's heading may be empty, and a border may be drawn with what the cells hold.
    top, bottom = (
        bool(rule and rule[1] and 2 * rule[1] in rule[0]) for rule in (rules[0], rules[-1])
    )
    if rules[0] and not rules[0][1] and "|" in rows[0].text and _is_heading(rows):
        yield draft._replace(rows=rows[1:])
    elif top or bottom:
        yield draft._replace(
            rows=rows[top : len(rows) - bottom],
            cost=draft.cost + _RULE_OF_CELLS,
            left_out=(*draft.left_out, "ruled lines"),
        )


def _is_heading(rows: list[TextLine]) -> bool:
    """Whether a ruled line was taken from under the first row, and not from under the second."""
    steps = [b.line - a.line for a, b in pairwise(rows[:3])]
    return steps in ([2], [2, 1])
