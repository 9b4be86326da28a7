"""What `analyse` and `hint` say of a screenshot: its doubts, and the advice that rests on them."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, NamedTuple

from deminer._apps.cli._output import say
from deminer._io import render
from deminer._kernel.types import FLAG, HIDDEN, Cell
from deminer._kernel.wording import listed
from deminer._services.coach.doubts import firmness
from deminer._solver.analysis import Analysis
from deminer._solver.explanation import Explanation
from deminer.errors import InconsistentPosition, InvalidInput

if TYPE_CHECKING:
    from deminer._io.screenshot import Reading


class Doubts(NamedTuple):
    """`resting` are the cells that are certain only if the doubtful ones were read right.

    `firmly_safe` and `firm_mines` are certain whatever those show.
    """

    reading: "Reading"
    resting: list[Cell]
    firmly_safe: list[Cell]
    firm_mines: list[Cell]

    @property
    def marked(self) -> list[Cell]:
        return sorted({*self.reading.doubtful, *self.resting})

    def bear_on(self, claim: Explanation | None) -> bool:
        """Whether a misread cell could make the claim false. Any cell may change a chance."""
        if claim is None or not self.reading.doubtful:
            return False
        return claim.cell not in self.firmly_safe and claim.cell not in self.firm_mines

    def paragraphs(self, move: Explanation | None) -> list[str]:
        if self.bear_on(move):
            verdict = "This move RESTS ON DOUBTFUL CELLS."
            if self.firmly_safe:
                verdict += f" {self.firmly_safe[0]} is safe whatever they show."
        elif move and self.reading.doubtful:
            verdict = "This move is safe whatever the doubtful cells show."
        else:
            return _account(self.reading)
        return [verdict, *_account(self.reading)]

    def as_json(self, move: Explanation | None) -> dict[str, object]:
        names = "position", "doubtful", "notes", "box", "lost", "counted"
        return {name: getattr(self.reading, name) for name in names} | {
            "rests_on_doubts": self.resting,
            "move_rests_on_doubts": self.bear_on(move),
        }


def weigh(reading: "Reading", analysis: Analysis, budget: float) -> Doubts:
    return Doubts(reading, *firmness(analysis, reading.doubtful, budget))


@contextmanager
def shown_on_error(reading: "Reading | None") -> Iterator[None]:
    """A position that cannot be used may have been misread, so the user needs to see it."""
    try:
        yield
    except (InconsistentPosition, InvalidInput):
        if reading is not None:
            grid = render.text(reading.position, doubtful=reading.doubtful)
            for line in [*grid.split("\n"), "", *_account(reading)]:
                say(line)
        raise


def _account(reading: "Reading") -> list[str]:
    """How the picture was taken, what is doubted, and how to correct it."""
    position = reading.position
    words = ["Read from a picture, so check the grid."]
    if reading.counted:
        words.append(f"The total of {position.mines:,} is from its counter.")
    elif position.mines is None and not position.cut:
        words.append("For exact chances, give the total: --mines N.")
    elif position.cut:
        words.append("If it is the whole board, give --cut none.")
    if reading.lost:
        words.append("The game is over: the mines that it shows are taken as covered.")
    words += [f"{note[0].upper()}{note[1:]}." for note in reading.notes]
    if not reading.doubtful:
        return [" ".join(words)]
    row, col = first = reading.doubtful[0]
    value = int(position.cells[first])
    example = f"{row},{col}={ {HIDDEN: 'covered', FLAG: 'flag'}.get(value, value) }"
    return [
        " ".join(words),
        f"Doubtful: {listed(reading.doubtful)}. Confirm or correct a cell as in --set {example} "
        "(0 to 8, covered or flag), give --shape ROWS COLS, or edit what deminer convert prints.",
    ]
