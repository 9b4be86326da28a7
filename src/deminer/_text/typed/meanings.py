"""The meanings that a frame's symbols may have, each with its cost.

The rules alone cannot choose: whatever fits still fits with every blank taken as covered. So a
reading also pays for what real positions seldom show: a blank beside a covered cell, flags that a
number contradicts, and symbols in unusual roles.
"""

from collections.abc import Iterator, Mapping
from math import inf
from typing import Final, NamedTuple, TypeAlias

import numpy as np

from deminer._kernel.types import EXPLODED, FLAG, HIDDEN, Cells, Mask
from deminer._text.alphabets import BARE, MINE, Alphabet
from deminer._text.rules import around, is_whole_board, wrong_numbers
from deminer._text.told import EMPTY, SymbolRole, Told
from deminer._text.typed import vocabulary
from deminer._text.typed.frames import Framing
from deminer._text.typed.labels import counts
from deminer._text.typed.vocabulary import CLUES, costs_of

Roles: TypeAlias = Mapping[str, SymbolRole]

MOST_FREE: Final = 6  # symbols whose meanings are worked out
_SECOND_BLANK: Final = 7  # the cost of a symbol for a blank, in a grid that has 0s too
_CONTACT: Final = 4.5  # of a blank beside a covered cell
_ALL_FLAGGED: Final = 2  # of flags with no covered cell
_WON: Final = 3  # of a position with nothing left to open, about which few would ask
_NO_CLUE: Final = 4  # of a position that shows no number
_NAME: Final = 1.5  # of a letter that names a covered cell
_ODD_MARK: Final = 5  # From this cost up, a rare mark is more likely a slip.
_MOST_ASKED: Final = 8  # cells with a ?, where the other covered ones are empty
_VALUES: Final = {
    SymbolRole.COVERED: HIDDEN,
    SymbolRole.BLANK: 0,
    SymbolRole.FLAG: FLAG,
    SymbolRole.MINE: FLAG,
    SymbolRole.EXPLODED: EXPLODED,
}


class Meaning(NamedTuple):
    """`cells` is None for a board that shows no numbers, and `mask` for what is no board."""

    roles: Roles
    cost: float
    cells: Cells | None
    mask: Mask | None = None
    doubtful: str | None = None  # a symbol that is not to be taken so unless the caller says
    remark: str = ""
    alphabet: Alphabet | None = None  # of the format that gives the symbols these roles


def tally(frame: Framing) -> dict[str, int]:
    """How many cells hold each symbol that the frame has."""
    numbers = np.bincount(frame.codes.ravel(), minlength=len(frame.symbols)).tolist()
    return {symbol: number for symbol, number in zip(frame.symbols, numbers, strict=True) if number}


def by_format(frame: Framing, told: Told) -> Meaning | None:
    """The meaning that the caller gives in full, or that a format gives to just these symbols."""
    found = tally(frame)
    symbols = [symbol for symbol in found if symbol not in CLUES]
    given = {symbol: role for symbol, role in told.symbols.items() if symbol in found}
    if given:
        return with_roles(frame, given, told) if given.keys() >= set(symbols) else None
    if not symbols and told.kind != "position" and not told.alphabets:
        is_mask = told.kind == "board" and found.keys() <= {"0", "1"}
        return Meaning({}, 0, None, frame.codes == 1) if is_mask else None
    if not symbols and frame.left_out:
        return None
    is_metasweeper = found.keys() >= {"10", "11"} or ("15" in symbols and len(symbols) > 1)
    array = vocabulary.METASWEEPER if is_metasweeper else vocabulary.ARRAY
    if not told.alphabets and array.keys() >= set(symbols):
        return with_roles(frame, {symbol: array[symbol] for symbol in symbols}, told)
    for alphabet in told.alphabets or (() if frame.left_out else BARE):
        if all((symbol or " ") in alphabet.values for symbol in found):
            roles = {symbol: _role_in(alphabet, symbol) for symbol in symbols}
            is_lost = SymbolRole.EXPLODED in roles.values()
            if told.alphabets or not is_lost or _is_lost_in_leetcode(found, told):
                return with_roles(frame, roles, told)._replace(alphabet=alphabet)
    own = vocabulary.OWN_WITH_DOTS
    if not (frame.left_out or told.alphabets) and own.keys() >= set(symbols):
        return with_roles(frame, {symbol: own[symbol] for symbol in symbols}, told)
    return None


def _is_lost_in_leetcode(found: Mapping[str, int], told: Told) -> bool:
    """Whether the other letters show that an X is LeetCode's exploded mine, and is no mark."""
    return found.get("X") == 1 and (told.kind == "board" or len(found.keys() & set("EMB")) > 1)


def _role_in(alphabet: Alphabet, symbol: str) -> SymbolRole:
    value = alphabet.values[symbol or " "]
    if value == MINE:
        return SymbolRole.MINE if alphabet.is_for_boards else SymbolRole.COVERED
    return next(role for role in SymbolRole if _VALUES[role] == value)


def board_with_a_slip(meaning: Meaning) -> Meaning | None:
    """The board of an array that is no position, and has -1 for its mines but one wrong number."""
    cells = meaning.cells
    if (
        cells is None
        or list(meaning.roles) != ["-1"]
        or 2 * np.count_nonzero(cells < 0) > cells.size
    ):
        return None
    wrong = np.argwhere(wrong_numbers(cells)).tolist()
    if len(wrong) != 1 or min(cells.shape) < 3:
        return None
    row, col = wrong[0]
    remark = f"passed over the {cells[row, col]} at ({row}, {col}), which the mines contradict"
    return Meaning({"-1": SymbolRole.MINE}, 0, None, cells < 0, remark=remark)


def guesses(frame: Framing, told: Told) -> Iterator[Meaning]:
    """A meaning for each choice of the blank symbol and of the usual covered one."""
    found = tally(frame)
    fixed = {symbol: role for symbol, role in told.symbols.items() if symbol in found}
    free = [symbol for symbol in found if symbol not in CLUES and symbol not in fixed]
    names = _names([symbol for symbol in free if found[symbol] == 1])
    free = [symbol for symbol in free if symbol not in names]
    if len(free) > MOST_FREE or (len(frame.codes) == 1 and (len(free) > 2 or EMPTY in free)):
        return
    fixed |= dict.fromkeys(names, SymbolRole.COVERED)
    if not any(clue in found and clue not in fixed for clue in CLUES[1:]):
        yield from _boards_without_numbers(frame, found, fixed, told)
    naming = min(_NAME * len(names), 5 * _NAME)
    for blank in (None, *free):
        if blank is not None and costs_of(blank).blank == inf:
            continue
        roles = fixed if blank is None else {**fixed, blank: SymbolRole.BLANK}
        closed = [symbol for symbol in free if symbol != blank]
        ways = [closed]
        if blank is not None and "0" in found and "0" not in fixed:
            ways.append([*closed, "0"])  # Some programs write 0 in a covered cell.
        for way in ways:
            for meaning in _weighed(frame, found, told, roles, way, blank):
                yield meaning._replace(cost=meaning.cost + naming)


def _names(lone: list[str]) -> list[str]:
    """The letters by which a question names cells, as in "is A or B safe?"."""
    for first in "Aa":
        letters = [
            symbol
            for symbol in lone
            if len(symbol) == 1 and first <= symbol <= chr(ord(first) + 25)
        ]
        while len(letters) > 1 and not counts(letters):
            letters.pop()
        if len(letters) > 1 and letters[0] == first:
            return letters
    return []


def _boards_without_numbers(
    frame: Framing, found: Mapping[str, int], fixed: Roles, told: Told
) -> Iterator[Meaning]:
    if len(found) != 2:
        return
    for safe, mine in (tuple(found), tuple(found)[::-1]):
        if (
            fixed.get(safe, SymbolRole.BLANK) is SymbolRole.BLANK
            and fixed.get(mine, SymbolRole.MINE) is SymbolRole.MINE
        ):
            cost = 0 if mine in fixed else costs_of(mine).mine
            if cost <= 0.5 or (told.kind == "board" and cost < inf):
                cost += 0 if safe in fixed else min(costs_of(safe)[:2])
                mask = _where(frame, mine)
                cost += 3 * (2 * found[mine] > mask.size)
                yield Meaning({safe: SymbolRole.BLANK, mine: SymbolRole.MINE}, cost, None, mask)


def _cells(frame: Framing, roles: Roles) -> Cells:
    values = [_VALUES[roles[s]] if s in roles else code for code, s in enumerate(frame.symbols)]
    return np.array(values, np.int8)[frame.codes]


def with_roles(frame: Framing, roles: Roles, told: Told) -> Meaning:
    cells = _cells(frame, roles)
    closed = [symbol for symbol, role in roles.items() if role is not SymbolRole.BLANK]
    if not closed and told.kind != "position":
        return Meaning(roles, 0, cells, cells < 0 if not cells.any() else None)
    if len(closed) != 1:
        return Meaning(roles, 0, cells)
    symbol, mask = closed[0], cells < 0
    if roles[symbol] is SymbolRole.MINE:
        if not (cells > 0).any():
            return Meaning(roles, 0, None, mask)
        cells[mask] = HIDDEN
    elif costs_of(symbol).mine == inf or (2 * mask.sum() > mask.size and told.kind != "board"):
        return Meaning(roles, 0, cells)
    return Meaning(roles, 0, cells, mask if (cells > 0).any() and is_whole_board(cells) else None)


def _weighed(
    frame: Framing,
    found: Mapping[str, int],
    told: Told,
    settled: Roles,
    closed: list[str],
    blank: str | None,
) -> Iterator[Meaning]:
    """The likely ways to share out the symbols that are not open: one covered, the rest marks."""
    cells = _cells(frame, {**settled, **dict.fromkeys(closed, SymbolRole.COVERED)})
    if cells.min() >= 0:
        return
    base, odd = (0.0, None) if blank is None else _blank_cost(frame, blank, cells, told)
    if blank is not None and "0" in closed:  # The ring of numbers fits 0 as the blank too.
        base = max(base, costs_of(blank).blank)
    is_whole_game = told.kind == "position" and (told.mines, told.mines_left) != (None, None)
    if blank is not None and is_whole_game and is_whole_board(cells):
        base += _WON
    if cells.max() <= 0 and len(found) > 1:
        base, odd = base + _NO_CLUE, min(found.keys() - {"0"}, key=found.__getitem__)
    wrong = {symbol: _wrong_marks(_where(frame, symbol), cells, told.mines) for symbol in closed}
    has_covered = SymbolRole.COVERED in settled.values()
    costs: dict[str | None, float] = {}
    for covered in (None, *closed):
        cost = _ALL_FLAGGED * (not has_covered) if covered is None else costs_of(covered).covered
        costs[covered] = cost + sum(
            _mark_cost(s, covered) + wrong[s] for s in closed if s != covered
        )
    # Which are flags changes the answer only where they are added to a count of mines left.
    cheapest = min(costs.values())
    for covered, cost in costs.items():
        if cost == inf or cost > cheapest + 2 * (told.mines is None):
            continue
        marks = [symbol for symbol in closed if symbol != covered]
        roles = {**settled, **({} if covered is None else {covered: SymbolRole.COVERED})}
        roles |= {symbol: _mark_role(symbol, found[symbol]) for symbol in marks}
        slips = [s for s in marks if _is_slip(s, found, marks, covered, wrong[s] > 0)]
        if covered is not None and any(
            wrong[s] and found[covered] < min(3, found[s]) for s in marks
        ):
            slips.append(covered)
        doubtful = slips[0] if slips else odd
        yield with_roles(frame, roles, told)._replace(cost=base + cost, doubtful=doubtful)


def _blank_cost(frame: Framing, blank: str, cells: Cells, told: Told) -> tuple[float, str | None]:
    """The cost of a symbol as the blank one, and the symbol again if it is more likely a slip."""
    blanks = _where(frame, blank)
    number, beside = np.count_nonzero(blanks), around(blanks) > 0
    is_second = bool(np.count_nonzero(cells == 0) > number)
    cost = costs_of(blank).blank + _SECOND_BLANK * is_second
    if contacts := int(np.count_nonzero(beside & (cells < 0))):
        cost += _CONTACT + 0.5 * min(contacts, 8)
    elif not is_second:  # Blanks are always ringed by numbers, and covered cells seldom.
        if told.mines is None:  # With no total to go by, a ringed cell is as likely a mine.
            blanks[1:-1, 1:-1] &= beside[1:-1, 1:-1]
        fence = int(np.count_nonzero((around(blanks) > 0) & (cells > 0)))
        cost -= 1.5 + min(0.5 * max(fence - 5, 0), 7)
    is_odd = number < 3 and (is_second or (blank == EMPTY and contacts > 0))
    return cost, blank if is_odd else None


def _where(frame: Framing, symbol: str) -> Mask:
    where: Mask = frame.codes == frame.symbols.index(symbol)
    return where


def _is_slip(
    mark: str, found: Mapping[str, int], marks: list[str], covered: str | None, is_wrong: bool
) -> bool:
    """Whether a mark is too odd, for how seldom it occurs or how badly it fits."""
    cost, is_rare = _mark_cost(mark, covered), found[mark] < 3
    is_few = covered != EMPTY or found[mark] <= _MOST_ASKED
    if mark == "?" and covered is not None and is_few and found[mark] < found[covered]:
        return False  # the cells that a question is about
    if mark == EMPTY:
        return True
    if is_wrong and covered == EMPTY and costs_of(mark).covered == 0:
        return True  # More likely the spaces are out of place.
    if cost >= _ODD_MARK or costs_of(mark).mine == inf:
        return is_wrong or is_rare
    return cost > 1 and is_rare and (is_wrong or len(marks) > 1)


def _mark_cost(symbol: str, covered: str | None) -> float:
    cost = costs_of(symbol).mark
    is_stray = covered and vocabulary.is_number(symbol) and not vocabulary.is_number(covered)
    return max(cost, 2) if is_stray else cost


def _mark_role(symbol: str, number: int) -> SymbolRole:
    if number == 1 and symbol == "💥":
        return SymbolRole.EXPLODED
    return SymbolRole.COVERED if costs_of(symbol).mine == inf else SymbolRole.FLAG


def _wrong_marks(marks: Mask, cells: Cells, mines: int | None) -> float:
    """The cost of marks that cannot all be on mines."""
    overfull = int(np.count_nonzero((cells >= 0) & (around(marks) > cells)))
    too_many = mines is not None and np.count_nonzero(marks) > mines
    return (2.5 + 0.7 * min(overfull, 16) if overfull else 0) + 4 * bool(too_many)
