"""The records as rows of words, for every screen that shows them."""

from typing import Final

from deminer._services.records._record import Kind, efficiency_in_words
from deminer._services.records._store import LevelTally, ListedGame
from deminer.level import LEVELS, Level

BESTS: Final = ("Best time", "Best efficiency")
STANDINGS: Final = ("Level", "Games", "Won", "Win rate", "Ranked", "Ranked rate", *BESTS)
ENTRIES: Final = ("Finished", "Game", "Result", "Time", "3BV", "3BV/s", "Clicks", "Efficiency")
_FIGURES: Final = ("time", "3BV", "3BV/s", "clicks", "efficiency")


def standing_row(standing: LevelTally) -> tuple[str, ...]:
    best = standing.best_milliseconds
    return (
        name_of(standing.level, standing.kind),
        f"{standing.games:,}",
        f"{standing.won:,}",
        f"{standing.won / standing.games:.1%}",
        f"{standing.ranked:,}",
        f"{standing.ranked_won / standing.ranked:.1%}" if standing.ranked else "-",
        "-" if best is None else f"{best / 1000:,.2f} s",
        efficiency_in_words(standing.best_efficiency),
    )


def name_of(level: Level, kind: Kind) -> str:
    name = next((name for name, preset in LEVELS.items() if preset == level), str(level))
    return name if kind == "standard" else f"{name}, {kind}"


def entry_row(game: ListedGame) -> tuple[str, ...]:
    result, figures = "won" if game.won else "given up" if game.given_up else "lost", game.words()
    when = f"{game.finished.astimezone():%Y-%m-%d %H:%M}"
    return when, str(game.number), result, *map(figures.__getitem__, _FIGURES)
