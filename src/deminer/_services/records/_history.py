"""All that a player did in a game. docs/review.md describes its JSON."""

from dataclasses import dataclass, field
from typing import Any, Final, Literal, NamedTuple, Self, TypeAlias, get_args

from deminer._boards.saved_game import field_of
from deminer._io.replays import Action, TimedMove
from deminer._kernel.checks import as_cell, as_choice, as_int, show
from deminer.board import Board
from deminer.errors import InvalidInput
from deminer.game import Game
from deminer.level import Level
from deminer.position import Position

Aid: TypeAlias = Literal[
    "hint", "probabilities", "take-back", "chosen board", "seen before", "unrecorded start"
]

AIDS: Final[tuple[Aid, ...]] = get_args(Aid)  # Any of them keeps a game from being ranked.
LARGEST_COUNT: Final = 10**12 - 1


class TakeBack(NamedTuple):
    """Undoes the last move that still stands."""

    milliseconds: int


@dataclass(slots=True)
class History:
    """`given` is what the player was shown before any move, unless that was a covered board."""

    given: Position | None = None
    events: list[TimedMove | TakeBack] = field(default_factory=list)
    aids: set[Aid] = field(default_factory=set)

    @property
    def moves(self) -> list[TimedMove]:
        """Those that were not taken back."""
        moves: list[TimedMove] = []
        for event in self.events:
            if isinstance(event, TimedMove):
                moves.append(event)
            elif moves:
                moves.pop()
            else:
                raise InvalidInput("a take-back has no move to undo")
        return moves

    def opening(self, board: Board) -> Game:
        """The game before the first move."""
        mines = Board(board.mask)
        return Game(mines) if self.given is None else Game.from_position(self.given, mines)

    def played(self, board: Board) -> Game:
        """The game after the moves that stand."""
        game = self.opening(board)
        for move in self.moves:
            getattr(game, move.action)(*move.cell)
        return game

    def to_dict(self) -> dict[str, Any]:
        return {
            "given": None if self.given is None else str(self.given),
            "aids": [aid for aid in AIDS if aid in self.aids],
            "moves": [
                [event.milliseconds, event.action, *event.cell]
                if isinstance(event, TimedMove)
                else [event.milliseconds, "take-back"]
                for event in self.events
            ],
        }

    @classmethod
    def from_dict(cls, stored: object, level: Level) -> Self:
        given, aids, moves = (field_of(stored, name) for name in ("given", "aids", "moves"))
        if not (isinstance(aids, list) and isinstance(moves, list)):
            raise InvalidInput("a game's aids and moves must be lists")
        history = cls(None if given is None else Position.parse(given))
        history.aids = {as_choice(aid, "an aid", AIDS) for aid in aids}
        clock = 0
        for move in moves:
            if not isinstance(move, list) or (len(move) != 4 and move[1:] != ["take-back"]):
                raise InvalidInput(f"a move must be [time, action, row, col], not {show(move)}")
            clock = as_int(move[0], "a move's time", clock, LARGEST_COUNT)
            if len(move) == 2:
                history.events.append(TakeBack(clock))
            else:
                action = as_choice(move[1], "a move's action", get_args(Action))
                history.events.append(TimedMove(clock, action, as_cell(move[2:], *level.shape)))
        return history
