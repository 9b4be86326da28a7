"""Play for the fewest clicks: the next safe click with its words, and whole games."""

from dataclasses import dataclass, field
from typing import Final, Literal, NamedTuple, TypeAlias, get_args

import numpy as np
from numpy.typing import NDArray

from deminer._boards.metrics import bbbv
from deminer._kernel import backend
from deminer._kernel.checks import as_choice
from deminer._kernel.sides import Cut, extend
from deminer._kernel.types import FLAG, HIDDEN, Action, Cell, Cells, Mask
from deminer._kernel.wording import counted, listed
from deminer._solver.analysis import DEFAULT_DENSITY
from deminer._solver.bots.bot_games import Finished
from deminer._solver.effort import EFFORTS, equip, read_click_weights
from deminer._solver.evaluation.reasons import Reason
from deminer.errors import InvalidInput
from deminer.level import Level

Goal: TypeAlias = Literal["win", "efficiency"]

MOST_GAME_CELLS: Final = 1 << 16  # Each click looks at the whole board, so a game is quadratic.
ACTIONS: Final[tuple[Action, ...]] = get_args(Action)  # by `ClickKind`

_GOALS: Final[tuple[Goal, ...]] = get_args(Goal)


@dataclass(frozen=True, slots=True)
class EfficientMove:
    """One click. "flag" puts a flag on or takes it off, as `Game.flag` does.

    `risk` is the chance that this click opens a mine. `reason` and `caveats` are as in `Hint`.
    """

    action: Action
    cell: Cell
    risk: float
    text: str = field(compare=False, repr=False)
    reason: Reason | None = field(default=None, kw_only=True, compare=False, repr=False)
    caveats: tuple[str, ...] = field(default=(), kw_only=True, compare=False, repr=False)

    def __str__(self) -> str:
        return self.text


class SafeWay(NamedTuple):
    """The click to make, and any more that its `text` names: a chord, and its other flags."""

    clicks: list[tuple[Action, Cell]]
    text: str


def as_goal(goal: object) -> Goal:
    return as_choice(goal, "goal", _GOALS)


def check_efficient_play(level: Level, strategy: object) -> None:
    if callable(strategy):
        raise InvalidInput("a bot only opens cells, so it cannot play for efficiency")
    if level.cells > MOST_GAME_CELLS:
        raise InvalidInput(
            f"{level.width}x{level.height} is past the limit of {MOST_GAME_CELLS:,} cells for a "
            "game that is played for efficiency"
        )


def safe_way(cells: Cells, chances: NDArray[np.float64], cut: Cut = ()) -> SafeWay:
    """What to do where some chance is 0. A chance of 0 or 1 is taken for a proof."""
    top = left = 0
    if cut:  # What lies past a cut is unproved, so no number on that side is chorded.
        (height, width), seen = cells.shape, chances
        cells, (top, left) = extend(cells, cut)
        chances = np.full(cells.shape, DEFAULT_DENSITY)
        chances[top : top + height, left : left + width] = seen
    player = backend.spare.take_spare("clicks", *cells.shape) or _player(cells.shape, "fast")
    kind, (row, col), aim = player.choose(cells, chances)
    backend.spare.keep_spare("clicks", player)

    corner = max(aim[0] - 1, 0), max(aim[1] - 1, 0)
    block = np.s_[corner[0] : aim[0] + 2, corner[1] : aim[1] + 2]
    near = {
        (corner[0] + down - top, corner[1] + right - left): (
            value,
            chances[block].item(down, right),
        )
        for down, line in enumerate(cells[block].tolist())
        for right, value in enumerate(line)
    }
    aim = aim[0] - top, aim[1] - left
    clicks, flags = [(ACTIONS[kind], (row - top, col - left))], []
    if near[aim][0] >= 0:
        flags = [cell for cell, state in near.items() if state == (HIDDEN, 1)]
        clicks += [("flag", cell) for cell in flags]
        clicks.append(("chord", aim))
    return SafeWay([*dict.fromkeys(clicks)], _in_words(aim, near, flags))


def _in_words(aim: Cell, near: dict[Cell, tuple[int, float]], flags: list[Cell]) -> str:
    """`near` has the value and the chance of each cell of the block round the aim."""
    own, _ = near.pop(aim)
    covered = [chance for value, chance in near.values() if value < 0]
    if own == FLAG:
        return f"Take the flag off {aim}, which is no mine."
    if own == HIDDEN:
        return f"Open {aim} at no risk: {_hope_of(covered)}."
    plan = f"flag {listed(flags)}{',' * (len(flags) > 1)} and chord" if flags else "chord"
    clicks, opened = len(flags) + 1, covered.count(0)
    text = f"To save clicks, {plan} {aim}: {counted(clicks, 'click')} for {opened} cells."
    if clicks < opened:
        return text
    return f"{text} {'The flag' + 's' * (len(flags) > 1)} may serve other chords too."


def _hope_of(covered: list[float]) -> str:
    """What may come of opening a cell whose covered neighbours have these chances."""
    if not any(covered):
        return "it is a 0"
    if any(0 < chance < 1 for chance in covered):
        if 1 in covered:
            return "its number may prove more cells, and lead to a good chord"
        return "it may be a 0, or lead to a good chord"
    if covered.count(0) > 1:
        return "it can then be chorded"
    return "no chord is expected to open it for less"


def trace_efficiently(
    mask: Mask, first_click: Cell, strategy: str
) -> tuple[bool, list[tuple[Action, Cell]], dict[Cell, int]]:
    """Whether the game is won, its clicks, and the guesses among them with their steps."""
    won, trace = _player(mask.shape, strategy).trace(mask.view(np.uint8), first_click)
    guesses = {cell: step for _, cell, step in trace if step is not None}
    return won, [(ACTIONS[kind], cell) for kind, cell, _ in trace], guesses


def play_efficiently(masks: Mask, first_click: Cell, strategy: str) -> tuple[Finished, list[float]]:
    """The games, and the efficiency of each that was won."""
    played, clicks = Finished.empty(len(masks)), np.empty(len(masks), np.int32)
    player = _player(masks.shape[1:], strategy)
    player.play_many(masks.view(np.uint8), first_click, *played, clicks)
    return played, (bbbv(masks) / clicks)[played.won].tolist()


def _player(shape: tuple[int, ...], strategy: str) -> "backend.efficient.EfficientPlayer":
    height, width = shape
    player = backend.efficient.EfficientPlayer(height, width)
    equip(player, (height, width), EFFORTS.get(strategy))
    player.rank_with(read_click_weights())
    return player
