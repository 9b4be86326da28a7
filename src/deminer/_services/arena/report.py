"""A contest's result as a table, as CSV and as a plot."""

import csv
import io
from typing import TYPE_CHECKING, Final

from deminer._io.columns import aligned
from deminer._kernel.extras import require
from deminer._kernel.wording import printable, spreadsheet_text
from deminer._services.arena._results import Comparison

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_HEADINGS: Final = (
    "Bot", "Wins", "Win rate", "95% interval", "Games/s", "Gap", "95% interval", "Forfeits"
)  # fmt: skip
_COLUMNS: Final = (
    "bot", "games", "wins", "win_rate", "win_rate_low", "win_rate_high", "games_per_second",
    "difference", "difference_low", "difference_high", "forfeits", "level", "start", "no_guess",
    "first_row", "first_col", "seed", "index", "version",
)  # fmt: skip


def table(comparison: Comparison, *, encoding: str | None = None) -> str:
    """A line for each bot, the leader first. The gap is from the leader, in percentage points.

    Letters of a name that `encoding` lacks are spelled out, and the columns stay straight.
    """
    rows: list[tuple[str, ...]] = [_HEADINGS]
    for name in comparison.ranking:
        result, gap = comparison.results[name], comparison.difference(name, comparison.leader)
        leads, speed = name == comparison.leader, result.games_per_second
        rows.append(
            (
                name,
                f"{result.wins:,}",
                f"{result.win_rate:.2%}",
                "{:.2%} to {:.2%}".format(*result.interval),
                f"{speed:,.0f}" if speed >= 100 else f"{speed:.3g}",
                "" if leads else f"{100 * gap.value:+.2f}",
                "" if leads else "{:+.2f} to {:+.2f}".format(*(100 * end for end in gap.interval)),
                f"{result.forfeits:,}",
            )
        )
    return aligned(rows, encoding)


def to_csv(comparison: Comparison) -> str:
    """A row for each bot, the leader first, with all that is needed to play the games again."""
    file = io.StringIO()
    writer = csv.writer(file)
    writer.writerow(_COLUMNS)
    for name in comparison.ranking:
        result, gap = comparison.results[name], comparison.difference(name, comparison.leader)
        label = spreadsheet_text(name)
        score = result.games, result.wins, result.win_rate, *result.interval
        contest = result.games_per_second, gap.value, *gap.interval, result.forfeits
        rules = result.level, result.start, result.no_guess, *result.first_click
        writer.writerow(
            [label, *score, *contest, *rules, result.seed, result.index, result.version]
        )
    return file.getvalue()


def plot(comparison: Comparison) -> "Figure":
    """A Matplotlib figure of win rate, with its interval, against speed."""
    require("matplotlib", "plot", "Drawing a plot")
    from matplotlib.figure import Figure
    from matplotlib.ticker import PercentFormatter, StrMethodFormatter

    figure = Figure(figsize=(8, 4.5), dpi=150, layout="constrained")
    axes = figure.subplots()
    marks = []
    for place, name in enumerate(comparison.ranking):
        result = comparison.results[name]
        rate, (low, high) = result.win_rate, result.interval
        shape, bar = "osD^vPX"[place % 7], [[rate - low], [high - rate]]
        marks.append(axes.errorbar(result.games_per_second, rate, bar, fmt=shape, capsize=4)[0])
    speeds = [result.games_per_second for result in comparison.results.values()]
    axes.set_xscale("log")
    axes.set_xlim(min(speeds) / 4, max(speeds) * 4)
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.10g}"))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.set_xlabel("Games a second")
    axes.set_ylabel("Win rate, with its 95% interval")
    axes.set_title(f"{result.games:,} games of {result.level}, {result.start} start")
    axes.grid(alpha=0.3)
    legend = figure.legend(marks, ["name"] * len(marks), loc="outside right upper", frameon=False)
    for text, name in zip(legend.get_texts(), comparison.ranking, strict=True):
        # Set afterwards, since Matplotlib gives a leading "_" and a "$" meanings of its own.
        label = printable(name)
        text.set(text=label if len(label) <= 32 else f"{label[:31]}…", parse_math=False)
    return figure
