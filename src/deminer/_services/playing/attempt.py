"""A game as it is being played: its record, with the live board and the clock."""

import time
from dataclasses import dataclass, replace
from datetime import date

from deminer._io.replays import Action, TimedMove
from deminer._kernel.types import HIDDEN, Cell, Start
from deminer._services.records import History, Kind, Record, SaveFile, TakeBack
from deminer.errors import GenerationFailed
from deminer.game import Game, State
from deminer.level import LEVELS, Level
from deminer.position import Position


@dataclass(frozen=True, slots=True)
class Dealer:
    """How new games are dealt. With no `start`, the first click makes an opening if one fits."""

    kind: Kind = "standard"
    start: Start | None = None

    def start_on(self, level: Level) -> Start:
        has_room = level.mines <= level.cells - min(level.width, 2) * min(level.height, 2)
        return self.start or ("opening" if has_room or self.kind != "standard" else "safe")

    def deal(self, level: Level, seed: int | None = None) -> "Attempt":
        history = History(aids=set() if seed is None else {"chosen board"})
        start = self.start_on(level)
        return Attempt(
            Record(level, history, kind=self.kind, start=start, seed=seed, finished=None)
        )


class Attempt:
    """The clock stands until `start_clock`, so a front end may keep the record's time itself."""

    def __init__(self, record: Record, file: SaveFile | None = None) -> None:
        self.file = file  # None until the game is first saved
        self.trouble = ""  # why the last save failed
        self.losses: list[Attempt] = []  # those taken back, until they are known to be saved
        self._banked_at: float | None = None
        self.follow(record)

    @classmethod
    def on(cls, game: Game, day: date | None = None) -> "Attempt":
        """An attempt at a game that was set up elsewhere, and may have open cells."""
        assert game.board is not None
        history = History(_shown(game), aids=set() if day else {"chosen board"})
        kind: Kind = "daily" if day else "standard"
        return cls(Record(game.board, history, kind=kind, start="any", day=day, finished=None))

    def follow(self, record: Record) -> None:
        """Go on from where a record stands."""
        self.record, self.history, self.game = record, record.history, record.played()
        if events := self.history.events:
            record.milliseconds = max(record.milliseconds, events[-1].milliseconds)
        if record.seed is None:
            record.seed = self.game.seed
        self._note_outcome()

    @property
    def dealer(self) -> Dealer:
        """For more games like this one. There is one daily board, so the next needs no guess."""
        record = self.record
        usual = Dealer("no guess" if record.day else record.kind)
        is_usual = record.seed is None or record.start == usual.start_on(record.level)
        return usual if is_usual else replace(usual, start=record.start)

    @property
    def is_over(self) -> bool:
        return self.record.finished is not None

    @property
    def is_under_way(self) -> bool:
        """Whether cells are open, and the game goes on."""
        return self.game.state is State.PLAYING and not self.is_over

    @property
    def has_begun(self) -> bool:
        """The first try at a daily board begins when it is shown, and other games with a move."""
        is_first_sight = self.record.day is not None and "seen before" not in self.history.aids
        return self.record.clicks > 0 or is_first_sight

    @property
    def in_progress(self) -> bool:
        return self.has_begun and not self.is_over

    @property
    def seconds(self) -> float:
        since = self._banked_at if self.is_under_way else None
        return self.record.milliseconds / 1000 + (time.perf_counter() - since if since else 0)

    @property
    def starts_safely(self) -> bool:
        """Whether the next reveal is the first, and is promised to miss the mines."""
        return self.game.board is None and self.record.start != "any"

    @property
    def can_take_back(self) -> bool:
        """A loss can be taken back, and after that any move but the one that began the game."""
        if self.is_over or self.game.over or "take-back" not in self.history.aids:
            return self.game.state is State.LOST and bool(self.history.events)
        moves = self.history.moves
        reveals_before = any(move.action == "reveal" for move in moves[:-1])
        return bool(moves) and (self.history.given is not None or reveals_before)

    @property
    def title(self) -> str:
        record, level = self.record, self.record.level
        names = [name for name, preset in LEVELS.items() if preset == level]
        parts = [" ".join([*names, str(level)])]
        if record.day is not None:
            parts.append(f"daily {record.day}")
        elif record.seed is not None:
            parts += [record.kind] * (record.kind != "standard") + [f"seed {record.seed}"]
        return ", ".join(parts)

    def play(self, move: Action, cell: Cell) -> None:
        """It is one click, whatever it does. Front ends hold no move back, so they score alike."""
        self.bank_time()
        try:
            getattr(self.game, move)(*cell)
        except GenerationFailed:
            raise no_board(self.record.level, self.record.kind) from None
        if self._banked_at is not None:  # The search for a board is not the player's time.
            self._banked_at = time.perf_counter()
        self.history.events.append(TimedMove(self.record.milliseconds, move, cell))
        self.record.clicks += 1
        self._note_outcome()

    def take_back(self) -> None:
        """Undo the last move that changed anything. The clock and the clicks go on."""
        self.bank_time()
        record, position = self.record, self.game.position
        if self.is_over:
            self.losses.append(Attempt(record.copy(), self.file))
            record.reopen()
            self.file = None
        while self.game.position == position and self.can_take_back:
            self.history.events.append(TakeBack(record.milliseconds))
            self.history.aids.add("take-back")
            self.game = record.played()

    def again(self) -> "Attempt":
        """The same board afresh, with the first click made if that had a promise to keep."""
        record = self.record
        game = self.history.opening(record.board)
        if record.start != "any" and game.state is State.READY:
            opened = Game(record.board)
            game = game if opened.over else opened
        history = History(_shown(game), aids={"seen before"})
        fresh = Record(record.board, history, kind=record.kind, start=record.start, finished=None)
        return Attempt(replace(fresh, seed=record.seed, day=record.day))

    def start_clock(self) -> None:
        """It counts the time for which the game is under way."""
        self._banked_at = time.perf_counter()

    def stop_clock(self) -> None:
        self.bank_time()
        self._banked_at = None

    def bank_time(self) -> None:
        """Bring the record's time up to the clock's."""
        if self._banked_at is not None:
            self.record.milliseconds = round(self.seconds * 1000)
            self._banked_at = time.perf_counter()

    def _note_outcome(self) -> None:
        game, record = self.game, self.record
        if game.board is not None:
            record.layout = game.board
        if game.over and not self.is_over:
            record.finish(won=game.state is State.WON)


def no_board(level: Level, kind: Kind) -> GenerationFailed:
    """In a player's terms. The generator's own error names arguments that no player chose."""
    wanted, change = "no-guess", "fewer mines"
    if kind in ("medium", "hard", "evil"):
        wanted, change = kind, "an easier kind, a larger board or another number of mines"
    return GenerationFailed(f"no {wanted} board of {level} was found: try {change}")


def _shown(game: Game) -> Position | None:
    """What the player sees, unless that is a covered board."""
    return game.position if (game.cells != HIDDEN).any() else None
