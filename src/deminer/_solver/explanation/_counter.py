"""A proof by the mine count, which starts from the counter as the player sees it."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Final

import numpy as np

from deminer._kernel.types import EXPLODED, FLAG, Cell
from deminer._kernel.wording import counted, listed
from deminer._solver.explanation._chains import (
    MOST_CLUES,
    Guess,
    Refutation,
    by_cases,
    chain,
    refute_by_clues,
    settled_by,
    suppose,
    supposing,
)
from deminer._solver.explanation._clues import Sight
from deminer._solver.explanation._deduction import Finding
from deminer._solver.explanation._names import name_clues, verdict
from deminer._solver.explanation._step import Draft

MINE_COUNT: Final = "mine count"
_MOST_PACKINGS: Final = 200
_MOST_LINKS_TRIED: Final = 24
_MOST_FOR_CASES: Final = 8  # clues


def tell_count(sight: Sight, chosen: Sequence[Cell], cell: Cell, is_mine: bool) -> Draft:
    clues, core = sight.clues, [clue for clue in chosen if sight.room(clue)]
    left, places = _stock(sight)
    the_rest = f"the other {left:,}" if _located(sight) else "it" if left == 1 else "them"
    refute = partial(_miscount, sight, core, left, places)
    supposed: list[Finding] = []
    if not core:
        ending = f", and just {counted(left, 'place')} for {the_rest}" if is_mine else ""
    elif not is_mine and (needy := _use_up(sight, core, cell, left)):
        verb = "needs" if len(needy) == 1 else "need"
        ending = f", and {name_clues(clues, needy)} {verb} {the_rest} elsewhere"
    elif broken := refute({cell: not is_mine}):
        supposed = broken[0]
        ending = f", and {supposing(is_mine)}, {chain(clues, *broken)}"
    elif len(core) <= _MOST_FOR_CASES and (cases := by_cases(sight, core, cell, is_mine, refute)):
        ending = f", and {cases}"
    else:
        ending = (
            f", and {supposing(is_mine)}, no layout of {the_rest} would satisfy "
            f"{name_clues(clues, core)}"
        )
    text = f"{verdict(clues, [cell], is_mine)}, by the mine count: {_counter(sight, left)}{ending}."
    # The mines that are located are many, and plain to the reader, so the text proves none.
    return Draft([cell], is_mine, core, set(), text, MINE_COUNT, settled_by(supposed))


def _stock(sight: Sight) -> tuple[int, int]:
    """The mines that are left to locate, and the places that are left for them."""
    cells, total = sight.clues.cells, sight.clues.mines
    assert total is not None
    known = int(np.count_nonzero(cells == EXPLODED)) + len(sight.mines)
    return total - known, int(np.count_nonzero(cells < 0)) - known - len(sight.safe)


def _located(sight: Sight) -> int:
    """The known mines that no flag has taken off the counter."""
    return int(np.count_nonzero(sight.clues.shown == EXPLODED)) + len(sight.mines)


def _counter(sight: Sight, left: int) -> str:
    clues, located = sight.clues, _located(sight)
    doubted = [(row, col) for row, col in np.argwhere(clues.cells == FLAG).tolist()]
    if not (clues.shown == FLAG).any():
        words = f"the board has {counted(left + located, 'mine')}"
    elif doubted:
        words = (
            f"the counter shows {left + located - len(doubted):,}, or {left + located:,} without "
            f"the flag{'s' * (len(doubted) > 1)} at {listed(doubted, 4)}"
        )
    else:
        words = f"the counter shows {counted(left + located, 'mine')} left"
    if located:
        words += (
            f", {located:,} of them already located" if left else ", and none is left to locate"
        )
    return words


def _use_up(sight: Sight, core: Sequence[Cell], cell: Cell, left: int) -> list[Cell]:
    """Clues that need all the mines left, none of them at the cell; or none."""
    needy = _apart(sight, [clue for clue in core if cell not in sight.room(clue)], sight.need)
    return needy if sum(map(sight.need, needy)) == left else []


def _miscount(
    sight: Sight, core: Sequence[Cell], left: int, places: int, guess: Guess
) -> Refutation | None:
    """The steps from a guess to a count that is out, or else to a clue that cannot be met."""
    for deduction in suppose(sight, core, guess):
        if deduction.conflict:
            return refute_by_clues(sight, core, guess)
        after = Sight(sight.clues, sight.mines, sight.safe)
        for cell, is_mine in guess.items():
            after.learn([cell], is_mine)
        findings = deduction.leading_to(deduction.steps)
        for taken in range(min(len(findings), _MOST_LINKS_TRIED) + 1):
            if taken:
                after.learn(findings[taken - 1].cells, findings[taken - 1].are_mines)
            mined, cleared = len(after.mines) - len(sight.mines), len(after.safe) - len(sight.safe)
            if fault := _fault(after, core, left - mined, places - mined - cleared):
                return findings[:taken], fault
    return None


def _fault(sight: Sight, core: Sequence[Cell], left: int, places: int) -> str | None:
    """Why the places that are left cannot hold the mines that are left, if a sum shows it."""

    def spare(clue: Cell) -> int:
        return len(sight.room(clue)) - sight.need(clue)

    if left < 0:
        return f"there would be {counted(-left, 'mine')} too many"
    stock = f"{counted(left, 'mine') if left else 'no mine'} would be left"
    needy = _apart(sight, core, sight.need)
    if (need := sum(map(sight.need, needy))) > left:
        return f"{stock}, but {name_clues(sight.clues, needy)} would need {need:,}"
    roomy = _apart(sight, core, spare) if places >= left else []
    if (room := places - sum(map(spare, roomy))) < left:
        limits = f"{name_clues(sight.clues, roomy)} would leave" if roomy else "there would be"
        return f"{stock}, but {limits} {f'room for only {room:,}' if room else 'no room'}"
    return None


def _apart(sight: Sight, core: Sequence[Cell], worth: Callable[[Cell], int]) -> list[Cell]:
    """Clues that share no place in question, and are worth as much as a short search can find."""
    packings: list[tuple[int, list[Cell], frozenset[Cell]]] = [(0, [], frozenset())]
    for clue in core[:MOST_CLUES]:
        if (gain := worth(clue)) > 0:
            room = sight.room(clue)
            packings += [
                (total + gain, [*chosen, clue], taken | room)
                for total, chosen, taken in packings
                if not taken & room
            ]
            packings.sort(key=lambda packing: (-packing[0], len(packing[1])))
            del packings[_MOST_PACKINGS:]
    return packings[0][1]
