"""What each difficulty asks of a player. Frozen, since boards depend on it."""

from typing import Final, Literal, NamedTuple, TypeAlias

from deminer._kernel.types import Logic

Difficulty: TypeAlias = Literal["easy", "medium", "hard", "evil"]

ANY_NUMBER: Final = 2**31 - 1

# A repair allows no more full steps than this, so that it is quick on a large board too.
MOST_REPAIRED_FULL_STEPS: Final = 8


class Demand(NamedTuple):
    """The steps that clearing a board must take."""

    least_pair_steps: int
    least_full_steps: int
    most_full_steps: int

    def is_met(self, pair_steps: int, full_steps: int) -> bool:
        return (
            pair_steps >= self.least_pair_steps
            and self.least_full_steps <= full_steps <= self.most_full_steps
        )


LOGIC_NEEDED: Final[dict[Difficulty, Logic]] = {
    "easy": "single",
    "medium": "pairs",
    "hard": "full",
    "evil": "full",
}

# Hardest first. An easy board is any that its logic clears.
DEMANDS: Final[dict[Difficulty, Demand]] = {
    "evil": Demand(0, 3, ANY_NUMBER),
    "hard": Demand(0, 1, 2),
    "medium": Demand(1, 0, 0),
}
