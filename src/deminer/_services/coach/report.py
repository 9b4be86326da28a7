"""A review and a player's habits, in sentences."""

from collections.abc import Mapping
from typing import Final

from deminer._kernel.wording import counted, listed, percent
from deminer._services.coach._advice import Advice, comment
from deminer._services.coach._habits import Habits
from deminer._services.coach._review import Review, ReviewedMove
from deminer._services.coach._verdicts import MISTAKES, Verdict

_PLURALS: Final[dict[Verdict, str]] = {
    "first": "first clicks",
    "safe": "safe moves",
    "good guess": "good guesses",
    "poor guess": "poor guesses",
    "needless guess": "needless guesses",
    "blunder": "blunders",
}
_SINGULARS: Final[dict[Verdict, str]] = {"first": "first click", "safe": "safe move"}
_LESSONS: Final[dict[Verdict, str]] = {
    "needless guess": "Before a guess, look over the whole board for a safe cell.",
    "poor guess": "When you must guess, weigh a few cells first: low risk, and much to learn.",
    "blunder": "Check a number's mines before you open or chord beside it.",
}
_TIME_ON: Final = {"safe": "safe moves", "guesses": "guesses", "flags": "flags"}
_PAUSES: Final = 3


def paragraphs(review: Review) -> list[str]:
    """The whole review: the tally and the luck, the moves that mattered, and the time."""
    moments = [moment(move).text for move in review.key_moves()]
    return [*overview(review), *moments, *timing(review)]


def overview(review: Review) -> list[str]:
    if not review.moves or review.luck is None:
        return list(review.notes) or ["No cell was opened."]
    counts = review.counts
    if len(review.moves) > 1:
        del counts["first"]
    tally = [_times(count, verdict) for verdict, count in counts.items() if count]
    luck = "No risk was taken."
    if review.luck < 1:
        luck = f"Luck: the chance of surviving every risk taken was {percent(review.luck)}."
    kind = "A no-guess board: logic alone wins it. " * review.no_guess
    return [f"{kind}{listed(tally)}. {luck}", *review.notes]


def moment(move: ReviewedMove) -> Advice:
    """One move: when it came, the verdict, what it cost, and why."""
    heading = f"Move {move.index + 1}, at {_seconds(move.move.milliseconds)}: "
    heading += f"{'the first click' if move.verdict == 'first' else f'a {move.verdict}'}"
    heading += ", which lost the game." if move.fatal else "."
    if move.verdict in ("needless guess", "blunder") and (move.given_up or 0) >= 0.001:
        own, most = (percent(chance or 0) for chance in (move.win_chance, move.best_win_chance))
        heading += f" The win chance fell from {'about ' * (not move.exact)}{most} to {own}."
    advice = comment(move)
    return advice._replace(text=f"{heading} {advice.text}")


def timing(review: Review) -> list[str]:
    if sum(review.time_spent.values()) < 100:
        return []
    slowest = sorted(review.moves, key=lambda move: -move.pause)[:_PAUSES]
    pauses = [
        f"{_seconds(move.pause)} before move {move.index + 1} at {move.move.cell}"
        for move in slowest
        if move.pause >= 50
    ]
    longest = f" The longest pause{'s' * (len(pauses) > 1)}: {listed(pauses)}." if pauses else ""
    return [f"Time: {_shares(review.time_spent)}.{longest}"]


def habit_lines(habits: Habits) -> list[str]:
    rates = [
        f"{habits.per_game[verdict]:.2f} {_PLURALS[verdict]}"
        for verdict in ("good guess", *MISTAKES)
    ]
    lines = [
        f"Won {habits.won:,} of the {counted(habits.games, 'game')} judged, "
        f"with a median luck of {percent(habits.luck)}.",
        f"A game has {listed(rates)}.",
    ]
    if habits.given_up:
        lines.append(f"Mistakes give up {100 * habits.given_up:.1f} points of win chance a game.")
    if habits.lost_by:
        losses = [_times(count, verdict) for verdict, count in habits.lost_by.items()]
        lines.append(f"The losses came from {listed(losses)}.")
    if sum(habits.time_spent.values()):
        chords = f"Chords are {habits.chord_share:.0%} of the moves that open cells."
        lines.append(f"Time: {_shares(habits.time_spent)}. {chords}")
    worst = max(MISTAKES, key=lambda kind: (habits.lost_by.get(kind, 0), habits.per_game[kind]))
    if habits.per_game[worst]:
        lines.append(f"To work on: {_PLURALS[worst]}. {_LESSONS[worst]}")
    return lines


def _times(count: int, verdict: Verdict) -> str:
    return f"{count:,} {_SINGULARS.get(verdict, verdict) if count == 1 else _PLURALS[verdict]}"


def _shares(spent: Mapping[str, int]) -> str:
    whole = sum(spent.values())
    return listed(
        [f"{part / whole:.0%} on {_TIME_ON[kind]}" for kind, part in spent.items() if part]
    )


def _seconds(milliseconds: int) -> str:
    return f"{milliseconds / 1000:,.1f} s"
