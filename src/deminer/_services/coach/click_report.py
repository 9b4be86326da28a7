"""A review of clicks, and a player's habits with them, in sentences."""

from collections.abc import Iterable
from itertools import groupby
from operator import itemgetter
from typing import Final

from deminer._kernel.types import FLAG, Action, Cell
from deminer._kernel.wording import VERBS, counted, listed, sentence
from deminer._services.coach._advice import Advice
from deminer._services.coach._clicks import ClickHabits, ClickReview, Loss
from deminer._services.records import Figures
from deminer._solver.fewest import Plan

_MOST_RUNS: Final = 6
_LESSONS: Final = {
    "unused flags": "Flag a mine only for a chord that you are about to make.",
    "missed chords": "Before you open a cell, look for a number beside it that opens several.",
    "empty chords": "Chord only a number that has all its flags, and a covered cell beside it.",
}


def paragraphs(review: ClickReview) -> list[str]:
    """The clicks beside the fewest, the habits that show, and the losses that cost most."""
    return [overview(review), *(moment(review, loss).text for loss in review.losses)]


def beside_fewest(figures: Figures, plan: Plan) -> str:
    """A game's clicks, and those of the plan from its start."""
    made = (
        f"{counted(figures.clicks, 'click')}, at an efficiency of {figures.words()['efficiency']}."
    )
    told = [made] if figures.clicks else []
    if not plan.exact:
        told.append(
            f"The fewest that win from that start are not proved: at least {plan.lower_bound:,}, "
            f"and the best way found takes {plan.clicks:,} ({plan.efficiency:.0%})."
        )
    elif plan.clicks:
        told.append(
            f"The fewest that win from that start are {plan.clicks:,}: {plan.efficiency:.0%}."
        )
    return " ".join(told)


def overview(review: ClickReview) -> str:
    text = beside_fewest(review.figures, review.plan)
    if review.clicks > len(review.played) + review.idle_clicks:
        text += " That start is where its record begins, after some of those clicks."
    elif review.clicks < len(review.played):
        text += (
            f" Here all {len(review.played):,} moves are judged, though a replay's clicks leave "
            "out flags that came off again before the first open."
        )
    if review.mines_moved:
        text += " The clicks are judged by where the mines ended."
    lost = [f"{counted(review.wasted_clicks, 'click')} wasted"]
    idle = {"that changed nothing": review.idle_clicks - review.taken_back}
    idle["taken back"] = review.taken_back
    lost += [f"{count:,} more {fate}" for fate, count in idle.items() if count]
    text += f" Against the shortest way on, with the mines known: {listed(lost)}."
    faults = [
        counted(count, noun) + fault
        for count, noun, fault in (
            (len(review.unused_flags), "flag", " that no chord used"),
            (review.empty_chords, "chord", " that opened nothing"),
            (len(review.missed_chords), "missed chord", ""),
        )
        if count
    ]
    return (f"{text} The game had {listed(faults)}." if faults else text).lstrip()


def moment(review: ClickReview, loss: Loss) -> Advice:
    """One loss: when it came, what it cost, and what was better."""
    first, last = loss.moves[0] + 1, loss.moves[-1] + 1
    moves = [review.played[index] for index in loss.moves]
    when = f"Move {first}" if first == last else f"Moves {first} to {last}"
    text = f"{when}, at {moves[0].milliseconds / 1000:,.1f} s: {counted(loss.clicks, 'click')} "
    text += f"lost, to {_told(_as_played(review, index) for index in loss.moves)}."
    mask = review.plan.board.mask
    better = _told(as_planned(review.plan, *move) for move in loss.better)
    wrong = [move.cell for move in moves if move.action == "flag" and not mask[move.cell]]
    if wrong:
        text += f" There is no mine on {listed([*dict.fromkeys(wrong)])}."
    elif loss.was_in_sight:
        then = f" at move {loss.at + 1}" * (loss.at != loss.moves[0])
        text += f" Better{then} was to {better}."
    elif loss.better:
        text += f" The shortest way there is to {better}."
    else:
        text += " Nothing was left to open there."
    return Advice(text, loss.better[-1][1] if loss.better and not wrong else moves[0].cell)


def step(plan: Plan, index: int) -> str:
    """One move of a plan."""
    return sentence(_told([as_planned(plan, *plan.moves[index])]))


def habit_lines(habits: ClickHabits) -> list[str]:
    lines = []
    if habits.efficiency is not None:
        lines.append(
            f"The wins had a mean efficiency of {habits.efficiency:.0%}, where the fewest clicks "
            f"give {habits.best_efficiency:.0%}."
        )
    rates = {
        "unused flags": habits.unused_flags,
        "missed chords": habits.missed_chords,
        "empty chords": habits.empty_chords,
    }
    faults = [
        f"{habits.unused_flags:.1f} flags that no chord used",
        f"{habits.empty_chords:.1f} chords that opened nothing",
        f"{habits.missed_chords:.1f} chords that were missed",
    ]
    lines.append(
        f"A game has {habits.wasted_clicks:.1f} wasted clicks and {habits.idle_clicks:.1f} that "
        f"change nothing or are taken back, with {listed(faults)}."
    )
    if rates[worst := max(rates, key=rates.__getitem__)]:
        lines.append(f"To save clicks: fewer {worst}. {_LESSONS[worst]}")
    return lines


def _as_played(review: ClickReview, index: int) -> tuple[str, Cell]:
    """A move's verb and its cell."""
    action, cell = review.played[index].action, review.played[index].cell
    toggles = sum((move.action, move.cell) == ("flag", cell) for move in review.played[:index])
    was_flagged = (review.plan.start.cells[cell] == FLAG) != toggles % 2
    return "unflag" if action == "flag" and was_flagged else VERBS[action], cell


def as_planned(plan: Plan, action: Action, cell: Cell) -> tuple[str, Cell]:
    """A shortest way flags only mines, and unflags only safe cells."""
    return "unflag" if action == "flag" and not plan.board.mask[cell] else VERBS[action], cell


def _told(moves: Iterable[tuple[str, Cell]]) -> str:
    """In their order, as "flag (0, 1) and (0, 2), and chord (1, 1)"."""
    runs = [(verb, [cell for _, cell in run]) for verb, run in groupby(moves, itemgetter(0))]
    told = [f"{verb} {listed(cells, 4)}" for verb, cells in runs[:_MOST_RUNS]]
    if rest := sum(len(cells) for _, cells in runs[_MOST_RUNS:]):
        told.append(f"make {counted(rest, 'more click')}")
    return ", and ".join(filter(None, [", ".join(told[:-1]), *told[-1:]]))
