"""A hint or a review as pages to step through, each with the cells to mark on the board."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from deminer._kernel.types import Cell
from deminer._services.coach import Advice, Review, report
from deminer._solver.explanation import Step
from deminer.game import Game


@dataclass(frozen=True, slots=True)
class Page:
    """`marks` holds a symbol for each covered cell that is spoken of.

    `game` is an earlier moment, to be shown in place of the present one.
    """

    text: str
    cursor: Cell | None = None
    clues: frozenset[Cell] = frozenset()
    marks: dict[Cell, str] = field(default_factory=dict)
    game: Game | None = None


def of_advice(advice: Advice) -> list[Page]:
    """The whole of it, and then each step of a proof that has several."""
    steps = () if advice.proof is None else advice.proof.steps
    whole = _page(advice.text, advice.cell, steps)
    if len(steps) < 2:
        return [whole]
    return [
        replace(whole, text=f"{advice.text} Press ? for each step."),
        *(
            _page(f"Step {number} of {len(steps)}: {step.text}", advice.cell, [step])
            for number, step in enumerate(steps, 1)
        ),
    ]


def of_review(review: Review) -> list[Page]:
    """The tally and the time, and then each move that mattered on the board as it stood."""
    pages = [Page(" ".join([*report.overview(review), *report.timing(review)]))]
    for move in review.key_moves():
        advice = report.moment(move)
        page = _page(advice.text, move.cell, () if advice.proof is None else advice.proof.steps)
        if move.better is not None:
            page.marks.setdefault(move.better, "+")
        if move.exploded is not None:
            page.marks.update({move.exploded: "X"} | dict.fromkeys(move.wrong_flags, "!"))
        game = None if move.position is None else Game.from_position(move.position, review.board)
        pages.append(replace(page, game=game))
    return [
        replace(page, text=f"[{number}/{len(pages)}] {page.text}")
        for number, page in enumerate(pages, 1)
    ]


def _page(text: str, cursor: Cell | None, steps: Iterable[Step]) -> Page:
    clues, supposed, proved = set[Cell](), dict[Cell, str](), dict[Cell, str]()
    for step in steps:
        clues.update(step.clues)
        supposed |= {cell: "m" if is_mine else "s" for cell, is_mine in step.supposed}
        proved |= dict.fromkeys(step.cells, "*" if step.are_mines else "S")
    return Page(text, cursor, frozenset(clues), supposed | proved)
