"""Puts finished games into the records, whose troubles never stop play."""

from contextlib import suppress

from deminer._boards.generation import as_day, daily
from deminer._kernel.wording import listed, printable
from deminer._services.playing.attempt import Attempt
from deminer._services.records import Record, Records
from deminer.errors import InvalidInput
from deminer.game import Game, State
from deminer.level import LevelLike

# `Path.home` raises the last for a user who has none.
_TROUBLE = (InvalidInput, OSError, RuntimeError)


def as_record(attempt: Attempt) -> Record:
    game = attempt.game
    assert game.board is not None
    return Record(
        game.board,
        attempt.history,
        won=game.state is State.WON,
        milliseconds=round(attempt.seconds * 1000),
        clicks=attempt.clicks,
        kind=attempt.rules.kind,
        start=attempt.start,
        seed=attempt.seed,
        day=attempt.day,
    )


def record(attempt: Attempt) -> str:
    """Keep a finished game, once. Returns what there is to tell of that, and never raises."""
    if attempt.is_recorded or not attempt.game.over or not attempt.history.events:
        return ""
    try:
        records = Records(hasty=True)
        entry = records.add(as_record(attempt))
    except _TROUBLE as error:
        return printable(f"This game could not be recorded: {error}.")
    attempt.is_recorded = True
    if entry is None:
        return "The game is kept, but the records cannot be opened just now: see deminer records."
    attempt.record_number = entry.number
    if entry.won and entry.aids:
        return f"Not ranked: {listed(entry.aids)}."
    with suppress(*_TROUBLE):
        for best in records.best(entry.level, entry.kind, 1) if entry.won else ():
            is_new = best.number == entry.number
            return (
                "A new best time!" if is_new else f"Your best is {best.milliseconds / 1000:.2f} s."
            )
    return ""


def deal_daily(level: LevelLike) -> Attempt:
    """Today's board. It is the same all day, and so ranked only the first time that it is dealt."""
    day = as_day(None)
    board = daily(level, day)
    attempt = Attempt.on(Game(board), day)
    with suppress(*_TROUBLE):
        if not Records(hasty=True).show(board):
            attempt.history.aids.add("seen before")
    return attempt
