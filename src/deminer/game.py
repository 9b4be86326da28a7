"""One game: the mines, what the player has opened, and the rules."""

from enum import StrEnum
from typing import Any, Final, Self

import numpy as np
from numpy.typing import ArrayLike

from deminer._boards import saved_game
from deminer._boards.generation import Method, Recipe, as_index
from deminer._boards.metrics import solved_bbbv
from deminer._boards.saved_game import Deal
from deminer._kernel import backend
from deminer._kernel.checks import as_cell, show
from deminer._kernel.difficulty import Difficulty
from deminer._kernel.types import EXPLODED, HIDDEN, Cell, Cells, Logic, Start
from deminer.board import Board
from deminer.errors import InvalidInput
from deminer.level import Level, LevelLike, check_playable
from deminer.position import Position, trusted_position


class State(StrEnum):
    READY = "ready"
    PLAYING = "playing"
    WON = "won"
    LOST = "lost"


_STATES: Final = tuple(State)
_OVER: Final = (State.WON, State.LOST)
_COVERED: Final = np.int8(HIDDEN).tobytes()
_NO_OPTIONS: Final = (None, False, None, 0, "auto", "full", None, None)


class Game(backend.game.GameBase):
    """A game on a `Board`, or on a level whose mines are placed at the first reveal.

    The keywords are those of `generate` but for `efficiency`, and go with a level only. A
    `first_click` is opened at once, and so is a board's own.
    """

    def __init__(
        self,
        level: LevelLike | Board,
        first_click: Cell | None = None,
        *,
        start: Start | None = None,
        no_guess: bool = False,
        seed: int | None = None,
        index: int = 0,
        method: Method = "auto",
        logic: Logic = "full",
        bbbv: tuple[int, int] | None = None,
        difficulty: Difficulty | None = None,
    ) -> None:
        board = deal = None
        if isinstance(level, Board):
            if (start, no_guess, seed, index, method, logic, bbbv, difficulty) != _NO_OPTIONS:
                raise InvalidInput("a board has its mines already, so it takes no keywords")
            board, level = level, level.level
            if first_click is None:
                first_click = board.first_click
        else:
            recipe = Recipe.of(
                level,
                start=start,
                no_guess=no_guess,
                seed=seed,
                method=method,
                logic=logic,
                bbbv=bbbv,
                difficulty=difficulty,
            )
            deal, level = Deal(recipe, as_index(index)), recipe.level
        covered = bytearray(_COVERED) * level.cells
        self._begin(level, covered, State.READY, board, deal)
        if first_click is not None:
            self.reveal(*as_cell(first_click, level.height, level.width, "first_click"))

    @classmethod
    def from_position(cls, position: Position, mask: ArrayLike | Board) -> Self:
        """Go on from a position, over mines that fit it."""
        if not isinstance(position, Position):
            raise InvalidInput(f"position must be a Position, not {show(position)}")
        return cls._restore(position, mask if isinstance(mask, Board) else Board(mask), None)

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        """Read what `to_json` wrote, in this release or an earlier one."""
        return cls._restore(*saved_game.read(text))

    @property
    def level(self) -> Level:
        return self._level

    @property
    def state(self) -> State:
        return _STATES[self._state]

    @property
    def over(self) -> bool:
        """Whether the game is won or lost."""
        return _STATES[self._state] in _OVER

    @property
    def cells(self) -> Cells:
        """What the player sees: a read-only view that later moves change."""
        return np.frombuffer(self._view(), np.int8).reshape(self._level.shape)

    @property
    def position(self) -> Position:
        """What the player sees now. Later moves leave it as it is."""
        level = self._level
        return trusted_position(self._bytes(), (level.height, level.width), level, ())

    @property
    def board(self) -> Board | None:
        """The mines, or None until they are placed."""
        return self._board

    @property
    def seed(self) -> int | None:
        """The seed that the mines come from, or None if they were given."""
        return None if self._deal is None else self._deal.recipe.seed

    @property
    def solved_bbbv(self) -> int:
        """The part of the board's 3BV that has been cleared."""
        return 0 if self._board is None else solved_bbbv(self._board.mask, self.cells)

    def copy(self) -> Self:
        """A game that goes on from here by itself, over the same mines."""
        game = self.__new__(type(self))
        game._start_as(self)
        game._level, game._deal = self._level, self._deal
        return game

    def to_json(self) -> str:
        """The whole game, mines included."""
        return saved_game.write(self.position, self._board, self._deal)

    def __copy__(self) -> Self:
        return self.copy()

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self.copy()

    def __reduce__(self) -> tuple[object, tuple[str]]:
        return type(self).from_json, (self.to_json(),)

    def __str__(self) -> str:
        return str(self.position)

    def __repr__(self) -> str:
        return f"<Game {self._level}, {self.state}>"  # Unlike to_json, it gives no mine away.

    @classmethod
    def _restore(cls, position: Position, board: Board | None, deal: Deal | None) -> Self:
        _check_fit(position, board)
        game = cls.__new__(cls)
        game._begin(
            position.level, bytearray(position.cells.data), _state_of(position), board, deal
        )
        return game

    def _begin(
        self, level: Level, cells: bytearray, state: State, board: Board | None, deal: Deal | None
    ) -> None:
        check_playable(level)
        self._start(level.height, level.width, level.mines, cells, _STATES.index(state))
        self._level, self._deal = level, deal
        if board is not None:
            self._lay(board, board.mask.view(np.uint8))

    def _place_mines(self, row: int, col: int) -> None:
        assert self._deal is not None
        board = self._deal.recipe.at((row, col)).board(self._deal.index)
        self._lay(board, board.mask.view(np.uint8))


def _state_of(position: Position) -> State:
    cells = position.cells
    if cells.min() == EXPLODED:
        return State.LOST
    opened = np.count_nonzero(cells >= 0)
    if opened == 0:
        return State.READY
    return State.WON if opened + position.mines == cells.size else State.PLAYING


def _check_fit(position: Position, board: Board | None) -> None:
    cells = position.cells
    if board is None:
        if _state_of(position) != State.READY:
            raise InvalidInput("the game has open cells, but no mines")
        return
    if board.level != position.level:
        raise InvalidInput(f"the position is {position.level}, but the mines are {board.level}")
    shown = np.where(board.mask, EXPLODED, board.numbers.view(np.int8))
    wrong = ((cells >= 0) | (cells == EXPLODED)) & (cells != shown)
    if wrong.any():
        cell = divmod(int(wrong.argmax()), position.level.width)
        seen, true = ("a mine" if grid[cell] == EXPLODED else grid[cell] for grid in (cells, shown))
        raise InvalidInput(f"cell {cell} shows {seen}, but the mask makes it {true}")
