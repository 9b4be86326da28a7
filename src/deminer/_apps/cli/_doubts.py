"""What `analyse` and `hint` say of a screenshot: how it was read, and how to correct it."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from deminer._apps.cli._output import say
from deminer._io import render
from deminer._kernel.types import FLAG, HIDDEN
from deminer._kernel.wording import listed
from deminer.errors import InconsistentPosition, InvalidInput

if TYPE_CHECKING:
    from deminer._io.screenshot import Reading


@contextmanager
def shown_on_error(reading: "Reading | None") -> Iterator[None]:
    """A position that cannot be used may have been misread, so the user needs to see it."""
    try:
        yield
    except (InconsistentPosition, InvalidInput):
        if reading is not None:
            grid = render.text(reading.position, doubtful=reading.doubtful)
            for line in [*grid.split("\n"), "", *account_of(reading)]:
                say(line)
        raise


def account_of(reading: "Reading | None") -> list[str]:
    if reading is None:
        return []
    position = reading.position
    words = ["Read from a picture, so check the grid."]
    if reading.counted:
        words.append(f"The total of {position.mines:,} is from its counter.")
    elif position.mines is None and not position.cut:
        words.append("For exact chances, give the total: --mines N.")
    elif reading.may_be_whole:
        words.append("It may be a crop. If it is the whole board, give --mines N or --cut none.")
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
