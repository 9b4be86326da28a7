"""Lays a reason out as steps in order, and as a text that gives the conclusion first."""

from collections.abc import Iterable
from typing import Final

from deminer._kernel.types import Cell
from deminer._kernel.wording import counted
from deminer._solver.explanation._chains import tell_set
from deminer._solver.explanation._clues import Clues, Sight
from deminer._solver.explanation._counter import MINE_COUNT, tell_count
from deminer._solver.explanation._deduction import Deduction
from deminer._solver.explanation._names import facts, verdict
from deminer._solver.explanation._reasons import Reason
from deminer._solver.explanation._step import Draft, Step
from deminer._solver.explanation._walls import tell_wall
from deminer._solver.explanation._words import tell_finding

_MOST_SENTENCES: Final = 5


def lay_out(
    clues: Clues, reason: Reason, *, is_mine: bool, told: set[Cell]
) -> tuple[tuple[Step, ...], str]:
    """Premises in `told` are taken as known, and those that the text proves are added to it."""
    drafts = _drafts(clues, reason, is_mine, told - {reason.cell})
    return tuple(_in_sight(clues, drafts)), _text(clues, drafts, told)


def _drafts(clues: Clues, reason: Reason, is_mine: bool, told: set[Cell]) -> list[Draft]:
    deduction, cell = reason.deduction, reason.cell
    if deduction is None:
        grounds = counted(len(reason.clues), "clue") + " and the mine count" * reason.uses_count
        text = f"{verdict(clues, [cell], is_mine)}: it follows from {grounds}."
        pattern = MINE_COUNT if reason.uses_count else None
        return [Draft([cell], is_mine, reason.clues, set(), text, pattern)]
    if cell not in deduction.steps:
        drafts, sight = _walk(clues, deduction, deduction.steps, told)
        tell = tell_count if reason.uses_count else tell_set
        return [*drafts, tell(sight, reason.clues, cell, is_mine)]

    drafts, sight = [], _start(clues, deduction, told)
    for finding in deduction.leading_to([cell], told):
        if wall := tell_wall(sight, finding.step, cell, is_mine):
            return [*_walk(clues, deduction, wall.premises, told)[0], wall]
        drafts.append(tell_finding(sight, finding))
        sight.learn(finding.cells, finding.are_mines)
    return drafts


def _start(clues: Clues, deduction: Deduction, told: set[Cell]) -> Sight:
    known = told & deduction.steps.keys()
    return Sight(clues, known & deduction.mines, known & deduction.safe)


def _walk(
    clues: Clues, deduction: Deduction, cells: Iterable[Cell], told: set[Cell]
) -> tuple[list[Draft], Sight]:
    drafts, sight = [], _start(clues, deduction, told)
    for finding in deduction.leading_to(cells, told):
        drafts.append(tell_finding(sight, finding))
        sight.learn(finding.cells, finding.are_mines)
    return drafts, sight


def _in_sight(clues: Clues, drafts: list[Draft]) -> Iterable[Step]:
    """A step names no unseen cell. One that leans on such a cell takes over the clues for it."""
    grounds: dict[Cell, list[Cell]] = {}
    carried: list[str] = []
    for draft in drafts:
        borrowed = [clue for premise in sorted(draft.premises) for clue in grounds.get(premise, ())]
        used = list(dict.fromkeys(draft.clues + borrowed))
        cells = clues.in_sight(draft.cells)
        grounds.update(dict.fromkeys(set(draft.cells) - set(cells), used))
        carried.append(_capitalised(draft.text))
        if cells:
            supposed = tuple(guess for guess in draft.supposed if not clues.sides_past(guess[0]))
            text, carried = " ".join(carried), []
            yield Step(tuple(cells), draft.are_mines, tuple(used), text, draft.pattern, supposed)


def _text(clues: Clues, drafts: list[Draft], told: set[Cell]) -> str:
    sentences, pending = [drafts[-1].text], set(drafts[-1].premises)
    untold = Sight(clues)
    for draft in reversed(drafts[:-1]):
        if not (wanted := pending.intersection(draft.cells)):
            continue
        if len(sentences) < _MOST_SENTENCES:
            sentences.append(_capitalised(draft.text))
            told.update(draft.cells)
            pending |= draft.premises
        else:
            untold.learn(wanted, draft.are_mines)
    if rest := facts(untold, pending):
        sentences.append(f"More steps like these show that {rest}.")
    return " ".join(sentences)


def _capitalised(sentence: str) -> str:
    return sentence[0].upper() + sentence[1:]
