"""A recorded game, played through."""

import datetime
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any, Final, NamedTuple, Self

import numpy as np

from deminer._io.replays._recording import (
    MINE_MOVING_MODES,
    MODES,
    RECURSIVE_MODES,
    SQUARE,
    UTF8,
    Name,
    Recording,
)
from deminer._io.replays._statistics import Statistics, statistics_of
from deminer._io.replays._track import Track, track_of
from deminer._kernel import backend, mouse
from deminer._kernel.checks import as_cell, as_choice, as_int, show
from deminer._kernel.mouse import Events
from deminer._kernel.types import Action, Cell
from deminer.board import Board
from deminer.errors import InvalidInput
from deminer.game import Game, State
from deminer.level import check_playable
from deminer.position import Position

MAX_MILLISECONDS: Final = 10**12 - 1

_ACTIONS: Final[dict[int, Action]] = {
    mouse.REVEALED: "reveal",
    mouse.FLAGGED: "flag",
    mouse.CHORDED: "chord",
}
_CLICKS: Final[dict[Action, tuple[int, int]]] = {
    "reveal": (mouse.LEFT_DOWN, mouse.LEFT_UP),
    "flag": (mouse.RIGHT_DOWN, mouse.RIGHT_UP),
    "chord": (mouse.MIDDLE_DOWN, mouse.MIDDLE_UP),
}

_ROUNDING: Final = 10  # ms by which a stated time may differ from that of the events
_MOST_STEP_BACK: Final = 1100  # ms by which the clock of an undamaged file may go back


class TimedMove(NamedTuple):
    """A move, as the method of `Game` that `action` names would make it."""

    milliseconds: int  # from the first reveal; 0 for a flag before it
    action: Action
    cell: Cell


class Replay:
    """An immutable record of one game. `load_replay` and `Replay.from_moves` make one."""

    def __init__(self, recording: Recording, format: str | None = None) -> None:
        if not recording.square:
            raise InvalidInput("it is damaged: its cells are 0 pixels wide")
        self._recording, self._format = recording, format
        cells = np.empty(recording.mask.shape, np.int8)
        effects = np.empty(len(recording.events), np.uint8)
        rules = recording.square, recording.marks, recording.left_chords
        state, played, *counts, path = backend.playback.play(
            recording.mask, recording.events, cells, effects, *rules
        )
        self._state, self._effects = tuple(State)[state], effects[:played]

        start = None if self._state == State.READY else int((effects == mouse.REVEALED).argmax())
        self._events = _from_start(recording.events[:played], start)
        first = None if start is None else self._cells_at([start])[0]
        self._board = Board(recording.mask, None if first and recording.mask[first] else first)
        check_playable(self._board.level)

        milliseconds = int(self._events[-1, mouse.TIME]) if played else 0
        pixels = path * SQUARE / recording.square if recording.has_track else None
        self._statistics = statistics_of(self._board, cells, counts, milliseconds, pixels, self.won)
        self._check_claims()

    @classmethod
    def from_moves(
        cls,
        board: Board,
        moves: Iterable[tuple[int, Action, Cell]],
        *,
        player: str = "",
        program: str = "deminer",
        started: datetime.datetime | None = None,
        mode: str = "standard",
    ) -> Self:
        """The game that `(milliseconds, action, cell)` moves make on a covered board.

        The board's own first click is not made for you. The clock may start anywhere. A move that
        changes nothing counts as a click, and is then left out.
        """
        for name, value, wanted in (
            ("board", board, Board),
            ("moves", moves, Iterable),
            ("player", player, str),
            ("program", program, str),
            ("started", started or datetime.datetime.min, datetime.datetime),
        ):
            if not isinstance(value, wanted):
                raise InvalidInput(f"{name} must be of type {wanted.__name__}, not {show(value)}")
        modes = {name: number for number, name in MODES.items() if number not in RECURSIVE_MODES}
        events = _events_of(moves, board)
        recording = Recording(
            mask=board.mask,
            events=events,
            player=Name(player.encode(errors="replace"), UTF8),
            program=Name(program.encode(errors="replace"), UTF8),
            started=started,
            mode=modes[as_choice(mode, "mode", list(modes))],
            has_track=False,
        )
        replay = cls(recording)
        if (made := (len(replay._events) + 1) // 2) < len(events) // 2:
            raise InvalidInput(f"move {made} comes after the game was {replay.state}")
        return replay

    @property
    def board(self) -> Board:
        """The mines. Its first click is the player's, unless that hit one."""
        return self._board

    @cached_property
    def player(self) -> str:
        """The name, which may hold any character: escape it for wherever it is shown."""
        return self._recording.player.text()

    @property
    def player_bytes(self) -> bytes:
        """The name as stored, since its encoding is often a guess."""
        return self._recording.player.stored

    @cached_property
    def program(self) -> str:
        return self._recording.program.text()

    @property
    def format(self) -> str | None:
        """That of the file that it came from, if any."""
        return self._format

    @property
    def started(self) -> datetime.datetime | None:
        """When it was played, if known. It has no time zone if the file has the local clock."""
        return self._recording.started

    @property
    def mode(self) -> str:
        return MODES.get(self._recording.mode, "other")

    @property
    def mines_moved(self) -> bool:
        """Whether the mode moves mines during play, so that ordinary odds do not hold."""
        return self._recording.mode in MINE_MOVING_MODES

    @property
    def state(self) -> State:
        """How the game stood at the end. A recording may stop before it is won or lost."""
        return self._state

    @property
    def won(self) -> bool:
        return self._state == State.WON

    @property
    def milliseconds(self) -> int:
        """From the first reveal to the end."""
        return self._statistics.milliseconds

    @property
    def statistics(self) -> Statistics:
        return self._statistics

    @cached_property
    def moves(self) -> tuple[TimedMove, ...]:
        """Every click that changed the position."""
        made = np.flatnonzero((self._effects >= mouse.REVEALED) & (self._effects <= mouse.CHORDED))
        times = np.maximum(self._events[made, mouse.TIME], 0).tolist()
        actions = map(_ACTIONS.__getitem__, self._effects[made].tolist())
        return tuple(map(TimedMove, times, actions, self._cells_at(made)))

    @cached_property
    def track(self) -> Track | None:
        """The pointer over time, or None for a game that was made from moves."""
        recording = self._recording
        return track_of(self._events, recording.square) if recording.has_track else None

    def position_after(self, count: int) -> Position:
        """What the player saw after the first `count` moves."""
        count = as_int(count, "the number of moves", 0, len(self.moves))
        game = Game(Board(self._board.mask))
        for move in self.moves[:count]:
            getattr(game, move.action)(*move.cell)
        return game.position

    def steps(self) -> Iterator[tuple[Position, TimedMove, Position]]:
        """Each move in turn, between the positions before and after it."""
        game = Game(Board(self._board.mask))
        after = game.position
        for move in self.moves:
            getattr(game, move.action)(*move.cell)
            before, after = after, game.position
            yield before, move, after

    def __reduce__(self) -> tuple[object, tuple[Recording, str | None]]:
        return type(self), (self._recording, self._format)

    def __repr__(self) -> str:
        by = f" by {self.player!r}" if self.player else ""
        return f"<Replay {self._board.level}{by}, {self._state}, {self.milliseconds / 1000:.3f} s>"

    def _cells_at(self, indices: Any) -> list[Cell]:
        """The cells under these events."""
        places = self._events[indices, mouse.X :] // self._recording.square
        return [(row, col) for col, row in places.tolist()]

    def _check_claims(self) -> None:
        """Refuse a game that is not as its file states. One that plays to a win is not damaged."""
        said, is_over = self._recording, self._state in (State.WON, State.LOST)
        if self.won:
            return
        if said.mode in RECURSIVE_MODES and (said.says_won or not is_over):
            raise InvalidInput(
                "it was played with recursive chords or flags, which change the rules"
            )
        if said.says_won or (said.says_over and not is_over):
            ending = "hit a mine" if is_over else "leave it unfinished"
            result = "won" if said.says_won else "over"
            raise InvalidInput(
                f"it is cut off or damaged: the game should be {result}, but its events {ending}"
            )
        missing = said.says_milliseconds - self.milliseconds  # Some clocks start at one second.
        if not is_over and missing > _ROUNDING and abs(missing - 1000) > _ROUNDING:
            raise InvalidInput(
                f"it is cut off or damaged: the game took {said.says_milliseconds / 1000:.3f} s, "
                f"but its events leave it unfinished after {self.milliseconds / 1000:.3f} s"
            )
        if said.says_bbbv not in (0, self._statistics.bbbv) and not self.mines_moved:
            raise InvalidInput(
                f"it is damaged: it gives a 3BV of {said.says_bbbv:,}, "
                f"but its board has {self._statistics.bbbv:,}"
            )


def _from_start(events: Events, start: int | None) -> Events:
    """A copy whose clock is 0 at event `start`, or else at the last, and never goes back."""
    events = events.copy()
    if not len(events):
        return events
    start = len(events) - 1 if start is None else start
    times = events[:, mouse.TIME]
    times -= times[start]
    if (times[1:] < times[:-1]).any():
        steady = np.maximum.accumulate(times[start:])
        if (lag := int((steady - times[start:]).max())) > _MOST_STEP_BACK:
            raise InvalidInput(f"it is damaged: its clock goes back by {lag / 1000:.3f} s")
        times[start:] = steady
        times[start::-1] = np.minimum.accumulate(times[start::-1])
    return events


def _events_of(moves: Iterable[Any], board: Board) -> Events:
    """A press and a release in the middle of each move's cell."""
    events, time = [], 0
    height, width = board.level.shape
    for index, move in enumerate(moves):
        try:
            when, action, cell = move
        except (TypeError, ValueError):
            raise InvalidInput(
                f"move {index} must be (milliseconds, action, cell), not {show(move)}"
            ) from None
        time = as_int(when, f"the time of move {index}", time, MAX_MILLISECONDS)
        row, col = as_cell(cell, height, width, f"the cell of move {index}")
        for kind in _CLICKS[as_choice(action, f"the action of move {index}", list(_CLICKS))]:
            events.append((time, kind, SQUARE * col + SQUARE // 2, SQUARE * row + SQUARE // 2))
    return np.array(events, np.int64).reshape(-1, 4)
