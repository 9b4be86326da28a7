"""What a player is told of a finished game."""

from contextlib import suppress

from deminer._kernel.checks import MAX_SOLVER_CELLS
from deminer._kernel.wording import listed, sentence
from deminer._services.coach import Advice, after_loss, judge, with_explosion
from deminer._services.playing.attempt import Attempt
from deminer._services.playing.saving import TROUBLE
from deminer._services.records import History, Record, Records


def outcome(record: Record) -> str:
    return "You won" if record.won else "You gave up" if record.given_up else "You lost"


def score(record: Record) -> str:
    words = record.figures().words()
    return sentence(", ".join(f"{name} {value}" for name, value in words.items()))


def standing(attempt: Attempt) -> str:
    """What the records say of the game. Asking them is what moves it there from its save."""
    if attempt.trouble or attempt.file is None:
        return attempt.trouble
    with suppress(*TROUBLE):
        records = Records(hasty=True)
        game = records.listed(attempt.record.id)
        if game is None or not game.won:
            return ""
        if game.aids:
            return f"Not ranked: {listed(game.aids)}."
        [best] = records.best(game.level, game.kind, 1)
        return "A new best time!" if best == game else f"Your best is {best.words()['time']}."
    return "The game is kept, but the records cannot be opened just now: see deminer records."


def verdict(record: Record) -> Advice:
    """On the move that lost."""
    history = record.history
    if not history.events or record.level.cells > MAX_SOLVER_CELLS:
        return Advice("There is no verdict on this game.")
    *earlier, last = history.moves
    before = History(history.given, [*earlier]).played(record.board).position
    assert last.action != "flag"
    found = judge(before, last.cell, last.action, start="any", no_guess=record.no_guess)
    return after_loss(with_explosion(found, last.cell, record.played().cells, record.board.mask))
