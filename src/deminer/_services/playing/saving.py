"""Keeps games in the store and takes them out of it. Its troubles never stop play."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Final

from deminer._boards.generation import as_day, daily
from deminer._kernel.wording import printable
from deminer._services.playing.attempt import Attempt, no_board
from deminer._services.records import Aid, Records, daily_prefix
from deminer.errors import GenerationFailed, InvalidInput
from deminer.game import Game
from deminer.level import Level

TROUBLE: Final = (InvalidInput, OSError, RuntimeError)  # The last is for a user with no home.
ELSEWHERE: Final = "This game has gone on in another window."

_CLOCK_STEPS: Final = 600  # An idle game's clock is saved when it has gained one part in so many.


def save(attempt: Attempt, *, even_untouched: bool = False) -> bool:
    """Store what is new, or else set the attempt's `trouble`.

    Returns False if another window has moved first. The attempt then stands where that one does.
    """
    if not (attempt.has_begun or attempt.file or even_untouched):
        return True
    attempt.bank_time()
    while attempt.losses:
        save(loss := attempt.losses[0])
        if loss.trouble:
            attempt.trouble = loss.trouble
            return True
        attempt.losses.remove(loss)
    ours = stored = attempt.record
    try:
        attempt.file = attempt.file or Records().save_file(ours.id)
        try:
            stored = attempt.file.write(ours)
        except FileNotFoundError:  # The game has ended, or someone has removed its file.
            records = Records(hasty=True)
            if ended := records.listed(ours.id):
                attempt.file.note(stored := records.game(ended.number))
            else:
                attempt.file = records.save_file(ours.id)
                attempt.file.write(ours)
    except TROUBLE as error:
        attempt.trouble = printable(f"This game cannot be saved: {error}.")
        return True
    attempt.trouble = ""
    if stored is ours:
        return True
    if not stored.finished:
        stored.milliseconds = max(stored.milliseconds, ours.milliseconds)
        stored.history.aids |= ours.history.aids
    attempt.follow(stored)
    return False


def save_clock(attempt: Attempt) -> bool:
    """`save`, for each second between moves. It skips more of them as the hours go by."""
    saved = attempt.file.milliseconds if attempt.file else 0
    return attempt.seconds * 1000 - saved < saved / _CLOCK_STEPS or save(attempt)


def use(attempt: Attempt, aid: Aid) -> bool:
    """`save`, with a note that the player had help. Before any cell is open there is none."""
    if not attempt.is_under_way or aid in attempt.history.aids:
        return True
    attempt.history.aids.add(aid)
    return save(attempt)


def give_up(attempt: Attempt) -> None:
    """It counts as played once a move has been made with cells open, and else leaves no trace.

    A daily board that has only been looked at stays, with its clock.
    """
    if attempt.is_under_way and attempt.record.clicks:
        attempt.stop_clock()
        attempt.record.finish(given_up=True)
        save(attempt)
    elif attempt.is_under_way and attempt.has_begun:
        save(attempt)
    elif attempt.file and not attempt.is_over:
        with suppress(*TROUBLE):
            attempt.file.remove()


def saved(faults: list[InvalidInput] | None = None, prefix: str = "") -> Iterator[Attempt]:
    """The unfinished games whose ids start with `prefix`, the latest first.

    Each is read and replayed in its turn, so take no more than are needed. `faults` is told of
    those that cannot be read.
    """
    with suppress(*TROUBLE):
        for file in Records().save_files(faults, prefix):
            try:
                attempt = Attempt(file.read(), file)
            except (InvalidInput, OSError) as error:
                if faults is not None and not isinstance(error, FileNotFoundError):
                    faults.append(InvalidInput(str(error)))
            else:
                if not attempt.is_over:
                    yield attempt


def in_progress(faults: list[InvalidInput] | None = None) -> Iterator[Attempt]:
    return (attempt for attempt in saved(faults) if attempt.has_begun)


def find(name: str) -> Attempt | None:
    """The game of an id, finished or not."""
    with suppress(OSError, RuntimeError):
        records = Records(hasty=True)
        if file := records.find_save(name):
            with suppress(FileNotFoundError):
                return Attempt(file.read(), file)
        if name.isalnum() and (ended := records.listed(name)):
            record, file = records.game(ended.number), records.save_file(name)
            file.note(record)
            return Attempt(record, file)
    return None


def deal_daily(level: Level) -> Attempt:
    """Today's board: the try at it that is in progress, or else a new one."""
    day = as_day(None)
    for attempt in saved(prefix=daily_prefix(day)):
        if attempt.record.level == level:
            return attempt
    try:
        board = daily(level, day)
    except GenerationFailed:
        raise no_board(level, "daily") from None
    attempt = Attempt.on(Game(board), day)
    attempt.record.id = daily_prefix(day) + attempt.record.id
    with suppress(*TROUBLE):
        if Records(hasty=True).has_seen(board):
            attempt.history.aids.add("seen before")
        else:  # Windows that deal the first try at once are thus on one game.
            attempt.record.id = f"{daily_prefix(day)}x{level.width}x{level.height}x{level.mines}"
    save(attempt)
    return attempt
