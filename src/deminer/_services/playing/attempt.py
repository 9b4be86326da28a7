"""A player's game, with its moves, and the clock and the clicks that score it."""

import time
from dataclasses import dataclass, field
from datetime import date

from deminer._io.replays import Action, TimedMove
from deminer._kernel.checks import MAX_SOLVER_CELLS
from deminer._kernel.difficulty import Difficulty
from deminer._kernel.types import HIDDEN, Cell, Start
from deminer._services.records import Aid, History, Kind, TakeBack
from deminer.game import Game, State
from deminer.level import LEVELS, Level
from deminer.position import Position


@dataclass(frozen=True, slots=True)
class Rules:
    """How new games are dealt. With no `start`, the first click makes an opening if one fits."""

    start: Start | None = None
    no_guess: bool = False
    difficulty: Difficulty | None = None

    @property
    def kind(self) -> Kind:
        return self.difficulty or ("no guess" if self.no_guess else "standard")

    def dealing(self, kind: Kind) -> "Rules":
        """These rules, for another kind of board."""
        if kind == "standard":
            return Rules(self.start)
        return Rules(None, True, None if kind == "no guess" else kind)

    def start_on(self, level: Level) -> Start:
        if self.start is not None:
            return self.start
        corner = min(level.width, 2) * min(level.height, 2)
        return "opening" if self.no_guess or level.mines <= level.cells - corner else "safe"

    def deal(self, level: Level, seed: int | None = None) -> "Attempt":
        start, difficulty = self.start_on(level), self.difficulty
        game = Game(level, start=start, no_guess=self.no_guess, seed=seed, difficulty=difficulty)
        history = History(aids=set() if seed is None else {"chosen board"})
        return Attempt(game, self, history=history, seed=game.seed)


@dataclass(slots=True)
class Attempt:
    game: Game
    rules: Rules = field(default_factory=Rules)
    day: date | None = None  # of a daily board
    given_bbbv: int = 0  # what was solved before the player's first move
    clicks: int = 0
    banked_seconds: float = 0.0
    # What the player saw when making the losing move, unless the board is too large to judge.
    before_loss: Position | None = None
    _running_since: float | None = None
    given_up: bool = False
    saved_as: bytes | None = None  # the file that it was resumed from, or last saved in
    history: History = field(default_factory=History)
    seed: int | None = None  # A game that is played again or taken back no longer knows it.
    is_recorded: bool = False
    record_number: int | None = None

    @classmethod
    def on(cls, game: Game, day: date | None = None) -> "Attempt":
        """An attempt at a game that was set up elsewhere, and may have open cells."""
        history = History(shown(game), aids=set() if day else {"chosen board"})
        return cls(game, Rules(no_guess=day is not None), day, game.solved_bbbv, history=history)

    @property
    def seconds(self) -> float:
        since = self._running_since
        return self.banked_seconds + (0 if since is None else time.perf_counter() - since)

    @property
    def in_progress(self) -> bool:
        """Whether there is work that leaving would lose."""
        return self.clicks > 0 and not self.game.over and not self.given_up

    @property
    def starts_safely(self) -> bool:
        """Whether the next reveal is the first, and is promised to miss the mines."""
        return self.game.board is None and self.rules.start_on(self.game.level) != "any"

    @property
    def start(self) -> Start:
        """The promise that the first click had."""
        return "any" if self.seed is None else self.rules.start_on(self.game.level)

    @property
    def last_move(self) -> TimedMove | None:
        return next(reversed(self.history.moves), None)

    @property
    def can_take_back(self) -> bool:
        """A loss can be taken back, and after that any move but the one that began the game."""
        moves = self.history.moves
        if self.game.over or "take-back" not in self.history.aids:
            return self.game.state is State.LOST and bool(moves)
        reveals_before = any(move.action == "reveal" for move in moves[:-1])
        return bool(moves) and (self.history.given is not None or reveals_before)

    @property
    def title(self) -> str:
        level, seed = self.game.level, self.seed
        names = [name for name, preset in LEVELS.items() if preset == level]
        parts = [" ".join([*names, str(level)])]
        if self.day is not None:
            parts.append(f"daily {self.day}")
        elif seed is not None:
            parts += [self.rules.kind] * self.rules.no_guess + [f"seed {seed}"]
        return ", ".join(parts)

    def play(self, move: Action, cell: Cell, *, keeps_time: bool = True) -> int:
        """Make a move and return how many cells opened. The clock runs once any cell is open.

        Unless it `keeps_time`, the clock stands at the `banked_seconds` that the caller sets.
        """
        game = self.game
        before = game.position if game.level.cells <= MAX_SOLVER_CELLS else None
        opened: int = getattr(game, move)(*cell) or 0
        self.clicks += 1
        self.banked_seconds = self.seconds
        self.history.events.append(TimedMove(self._milliseconds, move, cell))
        is_running = keeps_time and game.state is State.PLAYING
        self._running_since = time.perf_counter() if is_running else None
        if game.state is State.LOST:
            self.before_loss = before
        return opened

    def use(self, aid: Aid) -> None:
        """Note that the player had help. Before any cell is open there is none to be had."""
        if self.game.state is State.PLAYING:
            self.history.aids.add(aid)

    def take_back(self) -> None:
        """Undo the last move that changed anything. The clock and the clicks go on."""
        board, position = self.game.board, self.game.position
        assert board is not None
        self.stop_clock()
        while self.game.position == position and self.can_take_back:
            self.history.events.append(TakeBack(self._milliseconds))
            self.history.aids.add("take-back")
            self.game = Game.from_position(self.history.played(board).position, board)
        self.before_loss, self.is_recorded, self.record_number = None, False, None
        self.resume_clock()

    def again(self) -> "Attempt":
        """The same board afresh, with the first click made if that had a promise to keep."""
        board = self.game.board
        assert board is not None
        game = self.history.opening(board)
        if self.start != "any" and game.state is State.READY:
            opened = Game(board)
            game = game if opened.over else opened
        history = History(shown(game), aids={"seen before"})
        return Attempt(
            game, self.rules, self.day, game.solved_bbbv, history=history, seed=self.seed
        )

    def stop_clock(self) -> None:
        self.banked_seconds, self._running_since = self.seconds, None

    def resume_clock(self) -> None:
        if self.in_progress and self.game.state is State.PLAYING:
            self._running_since = time.perf_counter()

    @property
    def _milliseconds(self) -> int:
        return round(self.banked_seconds * 1000)


def shown(game: Game) -> Position | None:
    """What the player sees, unless that is a covered board."""
    return game.position if (game.cells != HIDDEN).any() else None
