"""Runs a contest."""

from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from contextlib import ExitStack
from typing import Any

from numpy.typing import ArrayLike

from deminer._kernel.checks import show
from deminer._kernel.cluster import Progress, WorkerPool, as_progress
from deminer._kernel.types import Cell, Start
from deminer._services.arena._entrants import Entrant, enter
from deminer._services.arena._results import Comparison
from deminer._services.arena.external import ExternalBot, as_seconds
from deminer._solver.bots.referee import Bot
from deminer._solver.simulation import Interrupted, Schedule, Simulation
from deminer.board import Board
from deminer.errors import InvalidInput
from deminer.level import LevelLike

DEFAULT_TIMEOUT = 10.0


def compare(
    bots: Mapping[str, str | Bot | ExternalBot | None],
    level: LevelLike | None = None,
    games: int | None = None,
    *,
    boards: ArrayLike | Sequence[Board] | None = None,
    start: Start | None = None,
    first_click: Cell | None = None,
    no_guess: bool = False,
    seed: int | None = None,
    index: int = 0,
    threads: int | None = None,
    executor: Executor | Any | None = None,
    progress: Progress | None = None,
    record: bool = False,
    timeout: float = DEFAULT_TIMEOUT,
) -> Comparison:
    """Play every bot on the boards that `simulate` would use, or on a stack of your own `boards`.

    A bot is a strategy, a function, a `BatchBot`, an `ExternalBot`, or "module:function" for a
    function that is to run in a process of its own. One that raises, dies, takes over `timeout`
    seconds for a reply, gives no legal move or opens nothing forfeits that game.
    """
    if not isinstance(bots, Mapping) or not bots or not all(isinstance(n, str) for n in bots):
        raise InvalidInput(f"bots must be a dict from names to bots, not {show(bots)}")
    if boards is not None:
        rules = {"level": level, "games": games, "start": start, "seed": seed}
        rules |= {"no_guess": no_guess or None, "index": index or None}
        if extra := [name for name, value in rules.items() if value is not None]:
            raise InvalidInput(f"a contest on your own boards takes no {extra[0]}")
        schedule = Schedule.on(boards, first_click)
    elif level is None or games is None:
        raise InvalidInput("a contest needs a level and a number of games, or else boards")
    else:
        schedule = Schedule.of(level, games, start, first_click, no_guess, seed, index)
    workers, progress = WorkerPool.of(threads, executor), as_progress(progress)
    timeout = as_seconds(timeout, "timeout")
    entrants: dict[str, Entrant] = {}
    try:
        with ExitStack() as cleanup:
            for name, bot in bots.items():
                try:
                    entrants[name] = enter(bot, schedule, workers, timeout, cleanup)
                except InvalidInput as error:
                    raise InvalidInput(f"bot {name!r}: {error}") from None
            # The bot that lags plays next, so all are about as far when Ctrl-C comes.
            while (last := min(entrants.values(), key=lambda e: e.done)).done < schedule.games:
                last.take_turn(schedule)
                progress(_finished(entrants), schedule.games)
    except KeyboardInterrupt:
        if not _finished(entrants):
            raise
        raise Interrupted(_report(entrants, schedule, record)) from None
    return _report(entrants, schedule, record)


def simulate_program(
    bot: ExternalBot, schedule: Schedule, progress: Progress, timeout: float
) -> Simulation:
    """`simulate` for a program. With nobody to forfeit to, a foul is an error."""
    with ExitStack() as cleanup:
        entrant = enter(bot, schedule, WorkerPool(1), as_seconds(timeout, "timeout"), cleanup)
        try:
            while entrant.done < schedule.games:
                entrant.take_turn(schedule, until_foul=True)
                if entrant.fouls:
                    index, _, message = entrant.fouls[0]
                    raise InvalidInput(f"board {index}: {message}")
                progress(entrant.done, schedule.games)
        except KeyboardInterrupt:
            if not entrant.done:
                raise
            raise Interrupted(entrant.result(schedule, entrant.done)) from None
    return entrant.result(schedule, entrant.done)


def _finished(entrants: Mapping[str, Entrant]) -> int:
    """The games that every bot has played."""
    return min((entrant.done for entrant in entrants.values()), default=0)


def _report(entrants: Mapping[str, Entrant], schedule: Schedule, record: bool) -> Comparison:
    games = _finished(entrants)
    return Comparison(
        {name: entrant.standing(schedule, games, record) for name, entrant in entrants.items()},
        {name: entrant.first(games).won for name, entrant in entrants.items()},
    )
