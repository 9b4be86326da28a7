"""The Play page. The browser keeps the clock, and sends each move until it is saved."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Final, get_args

import numpy as np

from deminer._apps.web._private import shapes
from deminer._apps.web._private.tables import Table, Tables
from deminer._io.replays import Action, TimedMove
from deminer._kernel.checks import as_cell, as_choice, as_int, show
from deminer._kernel.wording import sentence
from deminer._services import coach
from deminer._services.engine._request import Request
from deminer._services.playing import ending, recording
from deminer._services.playing.attempt import Attempt, Rules
from deminer._services.records import KINDS, Aid, History
from deminer._services.records._history import LARGEST_COUNT
from deminer._services.records.tables import name_of
from deminer.errors import GenerationFailed, InvalidInput
from deminer.game import State
from deminer.level import LEVELS, Level
from deminer.position import Position

_UNTIL_DRAWN: Final = 0.025  # seconds, in which a save would vie with its click's answer


class Play:
    """A method for each route. Those that may change a game answer with its state."""

    def __init__(self) -> None:
        self._tables = Tables()

    def open(self, request: Request) -> dict[str, Any]:
        """The game of an `id`, or else the latest, or else a new one."""
        table = self._tables.find(request.get("id")) or next(
            iter(self._tables.latest_first()), None
        )
        return self._show(table or self._tables.add(Rules().deal(LEVELS["beginner"])))

    def deal(self, request: Request) -> dict[str, Any]:
        """The game of `id` is kept if it is in progress, unless the player `gives_up`."""
        level = Level.parse(request.get("level"))
        shapes.check_size(*level.shape)
        if request.get("kind") != "daily":
            kind = as_choice(request.get("kind"), "kind", KINDS)
            return self._replace(request, Rules().dealing(kind).deal(level))
        fresh = recording.deal_daily(level)
        for table in self._tables.latest_first():
            begun = table.attempt
            if (begun.day, begun.game.level, begun.game.over) == (fresh.day, level, False):
                return self._show(table)
        return self._replace(request, fresh)

    def again(self, request: Request) -> dict[str, Any]:
        with self._at(request) as table:
            fresh = _finished(table).again()
        return self._replace(request, fresh)

    def moves(self, request: Request) -> dict[str, Any]:
        """Makes those of `moves` that are new. `after` counts the clicks before the first."""
        with self._at(request) as table:
            attempt, notice = table.attempt, ""
            sent, after = _moves(request, attempt.game.level), as_int(request.get("after"), "after")
            known = [event for event in attempt.history.events if isinstance(event, TimedMove)]
            both = zip(sent, known[after:], strict=False)
            if after > attempt.clicks or any(new.cell != old.cell for new, old in both):
                return _state(table) | {"notice": "This game has gone on in another window."}
            try:
                for move in sent[attempt.clicks - after :]:
                    _make(attempt, move)
            except (GenerationFailed, InvalidInput) as error:
                notice = sentence(error)
            table.standing = recording.record(attempt) or table.standing
            if attempt.game.over:
                self._tables.save(table).result()
            else:
                self._tables.save(table, _UNTIL_DRAWN)
            return _state(table) | {"notice": notice}

    def take_back(self, request: Request) -> dict[str, Any]:
        with self._at(request) as table:
            if table.attempt.can_take_back:
                table.attempt.take_back()
                table.attempt.stop_clock()
                table.standing = ""
                self._tables.save(table).result()
            return _state(table)

    def hint(self, request: Request) -> dict[str, Any]:
        return shapes.of_advice(coach.advise(*self._helped(request, "hint")))

    def chances(self, request: Request) -> dict[str, Any]:
        return {"risks": coach.chances(*self._helped(request, "probabilities")).of_a_mine}

    def verdict(self, request: Request) -> dict[str, Any]:
        """On the move that lost."""
        with self._at(request) as table:
            game, history = _finished(table).game, table.attempt.history
            if game.state is not State.LOST or game.board is None:
                raise InvalidInput("the game was not lost")
            *earlier, last = history.moves
            before = History(history.given, [*earlier]).played(game.board).position
        return shapes.of_advice(ending.verdict(before, game.position, last))

    def record(self, request: Request) -> bytes:
        with self._at(request) as table:
            return recording.as_record(_finished(table)).to_json().encode()

    @contextmanager
    def _at(self, request: Request) -> Iterator[Table]:
        if (table := self._tables.find(request.get("id"))) is None:
            raise InvalidInput("that game is no longer kept: start a new one")
        with table.lock:
            yield table

    def _helped(self, request: Request, aid: Aid) -> tuple[Position, bool]:
        """Notes the help. Gives the position, and whether the next click is promised safe."""
        with self._at(request) as table:
            attempt = table.attempt
            if aid not in attempt.history.aids:
                attempt.use(aid)
                self._tables.save(table).result()
            return attempt.game.position, attempt.starts_safely

    def _replace(self, request: Request, fresh: Attempt) -> dict[str, Any]:
        old = self._tables.find(request.get("id"))
        if old and (request.flag("gives_up") or not _is_worth_keeping(old.attempt)):
            self._tables.remove(old)
        return self._show(self._tables.add(fresh))

    def _show(self, table: Table) -> dict[str, Any]:
        """The state, with what the page offers beside it."""
        others = [
            {"id": other.id, "title": _title(other.attempt), "seconds": other.attempt.seconds}
            for other in self._tables.latest_first()
            if other is not table and other.attempt.in_progress
        ]
        with table.lock:
            return _state(table) | {"unfinished": others, "levels": LEVELS}


def _is_worth_keeping(attempt: Attempt) -> bool:
    """A daily board would not be ranked if it were dealt again."""
    return attempt.in_progress or (attempt.day is not None and not attempt.game.over)


def _finished(table: Table) -> Attempt:
    if not table.attempt.game.over:
        raise InvalidInput("the game is not over yet")
    return table.attempt


def _moves(request: Request, level: Level) -> list[TimedMove]:
    moves = request.get("moves")
    if not isinstance(moves, list) or any(type(m) is not list or len(m) != 4 for m in moves):
        raise InvalidInput(f"moves must be a list of [time, action, row, col], not {show(moves)}")
    return [
        TimedMove(
            as_int(time, "a move's time", 0, LARGEST_COUNT),
            as_choice(action, "a move's action", get_args(Action)),
            as_cell(cell, *level.shape),
        )
        for time, action, *cell in moves
    ]


def _make(attempt: Attempt, move: TimedMove) -> None:
    """A reveal of an open cell is a chord. Clicks that come after the end are dropped."""
    if attempt.game.over:
        return
    is_chord = move.action == "reveal" and attempt.game.cells[move.cell] >= 0
    attempt.banked_seconds = max(attempt.banked_seconds, move.milliseconds / 1000)
    attempt.play("chord" if is_chord else move.action, move.cell, keeps_time=False)


def _title(attempt: Attempt) -> str:
    if attempt.day is not None:
        return f"{name_of(attempt.game.level, 'standard')}, daily {attempt.day}"
    return name_of(attempt.game.level, attempt.rules.kind)


def _state(table: Table) -> dict[str, Any]:
    """The mines are sent only once the game is over."""
    attempt, game = table.attempt, table.attempt.game
    result = None
    if game.over and game.board is not None:
        result = {
            "mines": np.flatnonzero(game.board.mask),
            "figures": ending.figures(attempt),
            "standing": table.standing,
            "record": attempt.record_number,
        }
    return {
        "id": table.id,
        "title": _title(attempt),
        "level": game.level,
        "kind": "daily" if attempt.day else attempt.rules.kind,
        "position": shapes.of_position(game.position),
        "state": game.state,
        "mines_left": game.mines_left,
        "milliseconds": round(attempt.seconds * 1000),
        "clicks": attempt.clicks,
        "saved_clicks": table.saved_clicks,
        "trouble": table.trouble,
        "aids": sorted(attempt.history.aids),
        "can_take_back": attempt.can_take_back,
        "result": result,
    }
