"""One finished game, and its JSON."""

import datetime
import json
import uuid
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Final, Literal, Self, TypeAlias, get_args

import numpy as np

from deminer._boards.metrics import bbbv
from deminer._boards.saved_game import field_of, read_versioned
from deminer._io.replays import Replay, TimedMove
from deminer._kernel.checks import as_choice, as_int
from deminer._kernel.types import Start
from deminer._services.records._history import LARGEST_COUNT, History
from deminer.board import Board
from deminer.errors import InvalidInput

Kind: TypeAlias = Literal["standard", "no guess", "easy", "medium", "hard", "evil"]

KINDS: Final[tuple[Kind, ...]] = get_args(Kind)
FORMAT: Final = "deminer-record"
VERSION: Final = 1


def _now() -> datetime.datetime:
    return datetime.datetime.now(datetime.UTC).replace(microsecond=0)


@dataclass(frozen=True, slots=True)
class Record:
    """`kind` is how the board was dealt, and `day` that of a daily board."""

    board: Board
    history: History
    _: KW_ONLY
    won: bool
    milliseconds: int
    clicks: int
    kind: Kind = "standard"
    start: Start = "safe"
    seed: int | None = None
    day: datetime.date | None = None
    finished: datetime.datetime = field(default_factory=_now)
    id: str = field(default_factory=lambda: uuid.uuid4().hex)

    def to_replay(self) -> Replay:
        """The moves that stand. Its mode tells of any aid, which replay files cannot hold."""
        aids = self.history.aids
        if aids & {"hint", "probabilities", "take-back"}:
            mode = "cheat"
        elif aids:
            mode = "known board"
        else:
            mode = "standard" if self.kind == "standard" else "no guess"
        started = self.finished - datetime.timedelta(milliseconds=self.milliseconds)
        moves = [*self._given_click(), *self.history.moves]
        return Replay.from_moves(self.board, moves, started=started, mode=mode)

    def to_json(self) -> str:
        """One line."""
        stored = {
            "format": FORMAT,
            "version": VERSION,
            "id": self.id,
            "finished": self.finished.isoformat(),
            "level": str(self.board.level),
            "kind": self.kind,
            "start": self.start,
            "seed": self.seed,
            "day": None if self.day is None else self.day.isoformat(),
            "won": self.won,
            "milliseconds": self.milliseconds,
            "clicks": self.clicks,
            "bbbv": bbbv(self.board),
            "board": str(Board(self.board.mask)),
            **self.history.to_dict(),
        }
        return json.dumps(stored, separators=(",", ":"))

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        stored = read_versioned(text, FORMAT, VERSION)
        board, seed = Board.parse(field_of(stored, "board")), field_of(stored, "seed")
        return cls(
            board,
            History.from_dict(stored, board.level),
            start=as_choice(field_of(stored, "start"), "start", get_args(Start)),
            seed=None if seed is None else as_int(seed, "seed", 0),
            **read_result(stored),
        )

    def _given_click(self) -> list[TimedMove]:
        """The click that opens just what the player was given."""
        given = self.history.given
        if given is None:
            return []
        least = np.where(given.cells >= 0, given.cells, 9).argmin()
        row, col = divmod(int(least), given.shape[1])
        game = History().opening(self.board)
        game.reveal(row, col)
        if game.position != given:
            raise InvalidInput(
                "the game began from a position that no one click makes, which a replay cannot hold"
            )
        return [TimedMove(0, "reveal", (row, col))]


def read_result(stored: dict[str, Any]) -> dict[str, Any]:
    """The fields that rank a game, which are quick to check."""
    name, won, finished, day = (field_of(stored, key) for key in ("id", "won", "finished", "day"))
    if not (isinstance(name, str) and name.isalnum() and isinstance(won, bool)):
        raise InvalidInput("the record's id or result is damaged")
    try:
        finished = datetime.datetime.fromisoformat(finished).astimezone(datetime.UTC)
        day = None if day is None else datetime.date.fromisoformat(day)
    except (TypeError, ValueError, OverflowError):
        raise InvalidInput("the record's dates are damaged") from None
    counts = {
        key: as_int(field_of(stored, key), key, 0, LARGEST_COUNT)
        for key in ("milliseconds", "clicks")
    }
    kind = as_choice(field_of(stored, "kind"), "kind", KINDS)
    return {"id": name, "won": won, "finished": finished, "day": day, "kind": kind, **counts}
