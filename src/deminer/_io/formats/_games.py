"""What the formats' readers yield and their writers take, beyond plain `GameArrays`."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeAlias

from deminer._kernel.types import EXPLODED, Cell, Cells, Mask
from deminer._text.arrays import GameArrays
from deminer._text.rules import first_cell
from deminer.errors import InvalidInput

if TYPE_CHECKING:
    from deminer._io.replays import Replay
    from deminer._io.screenshot import Reading


@dataclass(slots=True, eq=False)
class CapturedGame(GameArrays):
    """A game with the recording, or the screenshot, that it was taken from."""

    replay: "Replay | None" = None
    reading: "Reading | None" = None


@dataclass(frozen=True, slots=True, eq=False)
class Stack:
    """Boards of one size and first click, kept as one array because there may be millions."""

    masks: Mask
    first_click: Cell | None

    def __len__(self) -> int:
        return len(self.masks)

    def __iter__(self) -> Iterator[GameArrays]:
        return (GameArrays(mask, self.first_click) for mask in self.masks)


Games: TypeAlias = list[GameArrays] | Stack


def refuse_explosion(cells: Cells) -> None:
    if cell := first_cell(cells == EXPLODED):
        raise InvalidInput(f"it has no symbol for the exploded mine at {cell}")


def refuse_larger(game: GameArrays, limit: int) -> None:
    height, width = game.shape
    if max(height, width) > limit:
        raise InvalidInput(f"it holds at most {limit}x{limit} cells, not {width}x{height}")
