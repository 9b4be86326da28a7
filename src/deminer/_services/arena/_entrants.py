"""Each kind of bot, as something that plays a range of games and keeps its score."""

import time
from array import array
from collections import Counter
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass, field, fields, replace
from functools import partial
from typing import Any, Final, TypeAlias

import numpy as np

from deminer._kernel.checks import show
from deminer._kernel.cluster import WorkerPool
from deminer._kernel.types import Cells
from deminer._services.arena._alarm import guarded
from deminer._services.arena._results import Standing
from deminer._services.arena.external import Connection, Declined, ExternalBot, hosted
from deminer._solver.bots.batch_bot import BatchBot, name_of
from deminer._solver.bots.bot_games import Finished, OnFoul, play_bot, play_in_turn
from deminer._solver.bots.referee import BOTS_TURN, Bot, Foul, Reason, is_address
from deminer._solver.simulation import Schedule, Simulation, Tally, play_strategy
from deminer._solver.strategy import Strategy, as_strategy, share_out
from deminer.errors import InvalidInput

_TURN_SECONDS: Final = 0.25
_TURN_SECONDS_ON_AN_EXECUTOR: Final = 5.0
_GRACE_SECONDS: Final = 2.0  # for a program to exit by itself
_LONGEST_EXAMPLE: Final = 200

Fouls: TypeAlias = list[tuple[int, Reason, str]]  # by the board's index
Played: TypeAlias = tuple[Finished, Fouls]


@dataclass(eq=False)
class Entrant:
    strategy: str
    play: Callable[[Schedule, range], Played]
    workers: WorkerPool
    most: int = 1  # games in a part
    done: int = 0
    seconds: float = 0.0
    endings: bytearray = field(default_factory=bytearray)
    guess_counts: "array[int]" = field(default_factory=lambda: array("i"))
    fouls: Fouls = field(default_factory=list)

    def take_turn(self, schedule: Schedule, *, until_foul: bool = False) -> None:
        """Play on for a short while. Turns grow, as a bot's speed is not known beforehand."""
        aim = _TURN_SECONDS_ON_AN_EXECUTOR if self.workers.executor else _TURN_SECONDS
        games = min(4 * self.done, int(aim * self.done / self.seconds)) if self.done else 0
        games = min(max(games, self.workers.count * self.most), schedule.games - self.done)
        work = partial(self.play, schedule.following(self.done, games))
        began = time.perf_counter()
        with closing(self.workers.run(work, games, self.most)) as results:
            for _, (finished, fouls) in results:
                now = time.perf_counter()
                self.endings += finished.endings.tobytes()
                self.guess_counts.frombytes(finished.guess_counts.tobytes())
                self.fouls += fouls
                self.seconds, began = self.seconds + now - began, now
                self.done = len(self.endings)
                if fouls and until_foul:
                    return

    def first(self, games: int) -> Finished:
        return Finished(
            np.frombuffer(self.endings, np.uint8)[:games],
            np.frombuffer(self.guess_counts, np.int32)[:games],
        )

    def result(self, schedule: Schedule, games: int, record: bool = False) -> Simulation:
        """The result of the first `games` games."""
        finished = self.first(games)
        tally = Tally().plus(finished, self.seconds)._replace(speed=self.done / self.seconds)
        return schedule.report(self.strategy, tally, finished if record else None)

    def standing(self, schedule: Schedule, games: int, record: bool) -> Standing:
        result = self.result(schedule, games, record)
        fouls = [foul for foul in self.fouls if foul[0] < schedule.index + games]
        examples: dict[str, str] = {}
        for index, reason, message in fouls:
            examples.setdefault(reason, f"board {index}: {message}")
        return Standing(
            **{each.name: getattr(result, each.name) for each in fields(result)},
            forfeits=len(fouls),
            forfeit_reasons=dict(Counter(reason for _, reason, _ in fouls)),
            forfeit_examples=examples,
        )


def enter(
    bot: object, schedule: Schedule, workers: WorkerPool, timeout: float, cleanup: ExitStack
) -> Entrant:
    """Check a bot, and start it if it is a program. `cleanup` will stop it."""
    if isinstance(bot, ExternalBot):
        return _enter_program(str(bot), bot, schedule, timeout, cleanup)
    if isinstance(bot, str) and is_address(bot):
        return _enter_program(bot, hosted(bot), schedule, timeout, cleanup)
    if not (bot is None or callable(bot) or isinstance(bot, str)):
        raise InvalidInput(f"expected a strategy, a function or an ExternalBot, not {show(bot)}")
    player = bot if callable(bot) else as_strategy(bot)
    play = partial(_play_in_process, player, timeout)
    return Entrant(name_of(player), play, *share_out(player, schedule.recipe.level.cells, workers))


def _enter_program(
    name: str, bot: ExternalBot, schedule: Schedule, timeout: float, cleanup: ExitStack
) -> Entrant:
    if schedule.boards is not None and np.ptp(schedule.boards.sum(axis=(1, 2))):
        raise InvalidInput("a program is told one total of mines, but these boards have several")
    connection = Connection(bot, schedule.recipe, timeout)
    cleanup.callback(connection.close, _GRACE_SECONDS)
    with suppress(Foul):  # A program that fails to start is tried again for each game.
        try:
            connection.open()
        except Declined as declined:
            raise InvalidInput(str(declined)) from None
    return Entrant(name, partial(_play_program, connection, schedule.index), WorkerPool(1))


def _play_in_process(
    bot: Strategy | Bot, timeout: float, schedule: Schedule, part: range
) -> Played:
    if not callable(bot):
        return play_strategy(schedule, bot, part), []
    masks, (fouls, on_foul) = schedule.masks(part), _foul_log(schedule, part)
    function: Callable[[Any], object] = bot.function if isinstance(bot, BatchBot) else bot
    with BOTS_TURN, guarded(function, timeout) as move:
        timed = replace(bot, function=move) if isinstance(bot, BatchBot) else move
        finished = play_bot(timed, masks, schedule.recipe.first_click, None, on_foul)
    return finished, sorted(fouls)


def _play_program(connection: Connection, first: int, schedule: Schedule, part: range) -> Played:
    def move(game: int, cells: Cells, mines: int) -> object:
        # The program is told the game's number alone: nothing that would help it make the board.
        return connection.move(schedule.index + part[game] - first, cells)

    masks, (fouls, on_foul) = schedule.masks(part), _foul_log(schedule, part)
    return play_in_turn(move, masks, schedule.recipe.first_click, None, on_foul), fouls


def _foul_log(schedule: Schedule, part: range) -> tuple[Fouls, OnFoul]:
    fouls: Fouls = []

    def note(game: int, foul: Foul) -> None:
        fouls.append((schedule.index + part[game], foul.reason, str(foul)[:_LONGEST_EXAMPLE]))

    return fouls, note
