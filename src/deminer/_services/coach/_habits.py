"""A game in one row, and what many rows say of a player."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from statistics import fmean, median

from deminer._services.coach._review import Review
from deminer._services.coach._verdicts import MISTAKES, VERDICTS, Verdict
from deminer.game import State
from deminer.level import Level


@dataclass(frozen=True, slots=True)
class Summary:
    """`given_up` sums the win chance that the mistakes threw away, if all of them were valued."""

    level: Level
    state: State
    luck: float | None
    counts: dict[Verdict, int]
    given_up: float | None
    lost_by: Verdict | None
    time_spent: dict[str, int]
    chords: int


@dataclass(frozen=True, slots=True)
class Habits:
    """Of the games that were judged. `per_game` and `given_up` are means; `luck` is a median."""

    games: int
    won: int
    per_game: dict[Verdict, float]
    lost_by: dict[Verdict, int]
    given_up: float | None
    luck: float
    time_spent: dict[str, int]
    chord_share: float


def summarise(review: Review) -> Summary:
    costs = [move.given_up for move in review.moves if move.verdict in MISTAKES]
    is_valued = review.luck is not None and None not in costs
    return Summary(
        review.board.level,
        review.state,
        review.luck,
        review.counts,
        sum((cost or 0.0 for cost in costs), 0.0) if is_valued else None,
        next((move.verdict for move in review.moves[-1:] if move.fatal), None),
        review.time_spent,
        sum(move.move.action == "chord" for move in review.moves),
    )


def habits(summaries: Iterable[Summary]) -> Habits | None:
    """What the games have in common, or None if none was judged."""
    games = [game for game in summaries if game.luck is not None]
    if not games:
        return None
    costs = [game.given_up for game in games if game.given_up is not None]
    moves = sum(sum(game.counts.values()) for game in games)
    return Habits(
        len(games),
        sum(game.state is State.WON for game in games),
        {verdict: fmean(game.counts[verdict] for game in games) for verdict in VERDICTS},
        dict(Counter(game.lost_by for game in games if game.lost_by).most_common()),
        fmean(costs) if len(costs) == len(games) else None,
        median(game.luck or 0.0 for game in games),
        {kind: sum(game.time_spent[kind] for game in games) for kind in games[0].time_spent},
        sum(game.chords for game in games) / max(moves, 1),
    )
