"""Puts a step of one clue or two in a player's words, with the known mines taken off."""

from typing import Final

from deminer._kernel.types import Cell
from deminer._kernel.wording import counted
from deminer._solver.explanation._clues import Sight
from deminer._solver.explanation._deduction import Finding
from deminer._solver.explanation._names import given, name_clue, name_mines, verdict
from deminer._solver.explanation._step import Draft

_NAMED_PAIRS: Final = {(1, 1): "1-1", (1, 2): "1-2"}  # by what each of the clues still needs


def tell_finding(sight: Sight, finding: Finding) -> Draft:
    step, cells, are_mines = finding
    needy, sated, pattern = step.needy, step.sated, None
    # What has been proved on the way may have left one clue of a pair with nothing to add.
    if needy is not None and are_mines and sight.need(needy) == len(sight.room(needy)):
        used, why = [needy], _has_no_room(sight, needy)
    elif sated is not None and not are_mines and sight.need(sated) == 0:
        used, why = [sated], _is_full(sight, sated)
    else:
        needy, sated = step.clues
        pattern = _NAMED_PAIRS.get((sight.need(sated), sight.need(needy)))
        used = [needy, sated]
        why = (_overflows if are_mines else _fills)(sight, needy, sated)
        why += given(sight, step.given_safe | (sight.proved_beside(used) & sight.mines))
    text = f"{verdict(sight.clues, cells, are_mines)}{f' by {pattern}' * bool(pattern)}: {why}."
    return Draft(cells, are_mines, used, sight.proved_beside(used), text, pattern)


def _has_no_room(sight: Sight, clue: Cell) -> str:
    clues = sight.clues
    flags = sum(map(clues.is_plain_mine, clues.places(clue)))
    need = clues.value(clue) - flags
    if flags:
        room = "no other place" if need == 1 else f"just {need} places"
        why = f"needs {need} more, and has {room}"
    else:
        why = (
            "has no other place for its mine"
            if need == 1
            else f"has just {need} places for its mines"
        )
    safe = clues.places(clue) & sight.safe
    return f"{name_clue(clues, clue)} {why}" + (
        f" now that {verdict(clues, safe, False)}" if safe else ""
    )


def _is_full(sight: Sight, clue: Cell) -> str:
    clues, mines = sight.clues, sight.mines_beside(clue)
    if not mines:
        return f"{name_clue(clues, clue)} touches no mine"
    if mines == set(filter(clues.is_flagged, clues.places(clue))) and not mines & sight.mines:
        held = "flag" if len(mines) == 1 else f"{len(mines)} flags"
    else:
        held = name_mines(clues, mines)
    return f"{name_clue(clues, clue)} already has its {held}"


def _fills(sight: Sight, needy: Cell, sated: Cell) -> str:
    """Why the cells that only `sated` touches are safe."""
    first, second = name_clue(sight.clues, needy), name_clue(sight.clues, sated)
    shared, own = sight.need(sated), sight.need(needy) - sight.need(sated)
    if own:
        if (shared, own) == (1, 1):
            return f"{first} {_needs(sight, needy)}, so one must satisfy {second}"
        return (
            f"{first} {_needs(sight, needy)} and has just {counted(own, 'place')} of its own, "
            f"so the rest must satisfy {second}"
        )
    mines = "mine" if shared == 1 else f"{shared} mines"
    if sight.mines_beside(needy) or sight.mines_beside(sated):
        return f"{first} and {second.removeprefix('the ')} share their last {mines}"
    return f"{first} shares its {mines} with {second}"


def _overflows(sight: Sight, needy: Cell, sated: Cell) -> str:
    """Why the cells that only `needy` touches are mines."""
    allowed = f"only {sight.need(sated)}" if sight.need(sated) else "none"
    return (
        f"{name_clue(sight.clues, needy)} {_needs(sight, needy)}, and can share {allowed} with "
        f"{name_clue(sight.clues, sated)}"
    )


def _needs(sight: Sight, clue: Cell) -> str:
    return f"needs {sight.need(clue)} {'more' if sight.mines_beside(clue) else 'mines'}"
