"""A hard proof as a chain: suppose the opposite, and follow it until something breaks."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Final, TypeAlias

from deminer._kernel.types import Cell
from deminer._kernel.wording import counted
from deminer._solver.explanation._clues import Clues, Sight
from deminer._solver.explanation._deduction import Deduction, Finding, Inference
from deminer._solver.explanation._names import given, name_cells, name_clue, name_clues, verdict
from deminer._solver.explanation._step import Draft

MOST_CLUES: Final = 400  # that are searched for a chain
_MOST_LINKS: Final = 8  # that are put in words
_MOST_SPLITS: Final = 24  # cells that are tried both ways, where no one chain will do

Guess: TypeAlias = dict[Cell, bool]
Refutation: TypeAlias = tuple[list[Finding], str]  # the steps, and the words for what they break


def tell_set(sight: Sight, chosen: Sequence[Cell], cell: Cell, is_mine: bool) -> Draft:
    """A proof from clues that settle the cell only when they are taken together."""
    clues, core = sight.clues, [clue for clue in chosen if sight.room(clue)]
    supposed: list[Finding] = []
    if broken := refute_by_clues(sight, core, {cell: not is_mine}):
        supposed, ending = broken
        why = f"{supposing(is_mine)}, {chain(clues, supposed, ending)}"
    elif cases := by_cases(sight, core, cell, is_mine, partial(refute_by_clues, sight, core)):
        why = cases
    else:
        why = f"{supposing(is_mine)}, {name_clues(clues, core)} could not all be satisfied"
    premises = sight.proved_beside(core)
    text = f"{verdict(clues, [cell], is_mine)}: {why}{given(sight, premises)}."
    return Draft([cell], is_mine, core, premises, text, None, settled_by(supposed))


def supposing(is_mine: bool) -> str:
    return "if it were safe" if is_mine else "if it were a mine"


def suppose(sight: Sight, core: Sequence[Cell], guess: Guess) -> Iterator[Deduction]:
    """All that follows from a guess: by one clue at a time, and then by two."""
    if len(core) <= MOST_CLUES:
        known = {place: place in sight.mines for place in sight.proved_beside(core)}
        for pairs in (False, True):
            deduction = Deduction(sight.clues, core, pairs=pairs, given=known | guess)
            deduction.run()
            yield deduction


def chain(clues: Clues, findings: Sequence[Finding], ending: str) -> str:
    links = [_link(clues, finding) for finding in findings[:_MOST_LINKS]]
    if len(findings) > _MOST_LINKS:
        ending = f"{counted(len(findings) - _MOST_LINKS, 'step')} later, {ending}"
    return "; then ".join([*links, ending])


def settled_by(findings: Sequence[Finding]) -> tuple[tuple[Cell, bool], ...]:
    return tuple((cell, finding.are_mines) for finding in findings for cell in finding.cells)


def refute_by_clues(sight: Sight, core: Sequence[Cell], guess: Guess) -> Refutation | None:
    """The steps from a guess to a clue that cannot be met, and the words for that."""
    for deduction in suppose(sight, core, guess):
        if conflict := deduction.conflict:
            return deduction.leading_to(conflict.premises), _conflict(sight.clues, conflict)
    return None


def by_cases(
    sight: Sight,
    core: Sequence[Cell],
    cell: Cell,
    is_mine: bool,
    refute: Callable[[Guess], Refutation | None],
) -> str | None:
    """Two chains, for a second cell that can then be neither a mine nor safe."""
    clues, best = sight.clues, None
    places = dict.fromkeys(place for clue in core for place in clues.in_sight(sight.room(clue)))
    for other in [place for place in places if place != cell][:_MOST_SPLITS]:
        mined = refute({cell: not is_mine, other: True})
        if mined and (clear := refute({cell: not is_mine, other: False})):
            text = (
                f"{supposing(is_mine)}, {other} could go neither way. With a mine there, "
                f"{chain(clues, *mined)}. With none, {chain(clues, *clear)}"
            )
            best = min(best or text, text, key=len)
    return best


def _link(clues: Clues, finding: Finding) -> str:
    cells = name_cells(clues, finding.cells)
    mines = "a mine" if len(finding.cells) == 1 else "mines"
    effect = f"need {mines} at {cells}" if finding.are_mines else f"clear {cells}"
    return f"{name_clues(clues, finding.step.clues)} would {effect}"


def _conflict(clues: Clues, step: Inference) -> str:
    names = [name_clue(clues, clue) for clue in step.clues]
    if len(names) == 2:
        return f"{names[0]} would have to give {names[1]} too many mines"
    return f"{names[0]} would have too {'many' if step.needy is None else 'few'} mines"
