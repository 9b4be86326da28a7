"""The win chance through a game, as a picture."""

from typing import TYPE_CHECKING, Final

import numpy as np

from deminer._io.render import palette
from deminer._kernel.extras import require
from deminer._kernel.wording import printable
from deminer._services.coach._review import Review
from deminer._services.coach._verdicts import Verdict
from deminer.errors import InvalidInput
from deminer.game import State

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_MARKS: Final[dict[Verdict, tuple[str, palette.Colour]]] = {
    "good guess": ("o", palette.NUMBERS[2]),
    "poor guess": ("s", palette.heat(50)),
    "needless guess": ("v", palette.FLAG),
    "blunder": ("X", palette.INK),
}
_LONGEST_TITLE: Final = 90


def plot(review: Review, title: str = "") -> "Figure":
    """A Matplotlib figure: the win chance and the luck so far, above the pause before each move."""
    require("matplotlib", "plot", "Drawing a plot")
    from matplotlib.figure import Figure
    from matplotlib.ticker import MaxNLocator, PercentFormatter

    if not review.moves:
        raise InvalidInput("no move of this game was judged, so there is nothing to plot")
    figure = Figure(figsize=(9, 5.5), dpi=150, layout="constrained")
    chances, pauses = figure.subplots(2, sharex=True, height_ratios=(4, 1))
    numbers = [move.index + 1 for move in review.moves]
    _draw_win_chance(chances, review)
    luck = np.cumprod([move.survival for move in review.moves])
    grey = _ink(palette.CAPTION)
    chances.step(numbers, luck, "--", where="post", c=grey, lw=1, label="chance to get this far")
    _mark_guesses(chances, review)
    chances.set(ylim=(-0.04, 1.06), ylabel="Chance")
    chances.yaxis.set_major_formatter(PercentFormatter(1))
    chances.grid(alpha=0.3)
    name = printable(title) or f"{review.board.level}, {review.state}"
    name = name if len(name) <= _LONGEST_TITLE else f"{name[: _LONGEST_TITLE - 1]}…"
    chances.set_title(name, parse_math=False, fontsize=11)

    pauses.vlines(numbers, 0, [move.pause / 1000 for move in review.moves], color=grey)
    pauses.set(xlabel="Move", ylabel="Pause (s)", ylim=(0, None))
    pauses.xaxis.set_major_locator(MaxNLocator(integer=True))
    figure.legend(loc="outside lower center", ncols=6, frameon=False, fontsize=9)
    return figure


def _draw_win_chance(axes: "Axes", review: Review) -> None:
    valued = zip(review.moves, review.win_chances(), strict=True)
    points = [(move.index + 1, chance) for move, chance in valued if chance is not None]
    if review.state in (State.WON, State.LOST):
        points.append((len(review.played) + 1, float(review.state is State.WON)))
    label = "win chance" + " (gaps need the compiled core)" * any(
        move.position is not None and move.win_chance is None for move in review.moves
    )
    axes.plot(*np.reshape(points, (-1, 2)).T, c=_ink(palette.SAFE), lw=2, label=label)


def _mark_guesses(axes: "Axes", review: Review) -> None:
    """Each at what it was worth, on a stem from the best. One with no value lies on the axis."""
    for verdict, (shape, colour) in _MARKS.items():
        if moves := [move for move in review.moves if move.verdict == verdict]:
            numbers = [move.index + 1 for move in moves]
            own = [move.win_chance or 0 for move in moves]
            most = [move.best_win_chance or 0 for move in moves]
            axes.vlines(numbers, own, most, color=_ink(colour), lw=1)
            axes.scatter(numbers, own, marker=shape, color=_ink(colour), zorder=3, label=verdict)


def _ink(colour: palette.Colour) -> str:
    return f"#{bytes(colour).hex()}"
