"""Plays whole games."""

import numpy as np
from numpy.typing import NDArray

from deminer._kernel.interrupt import poll
from deminer._kernel.pure.adviser import Adviser
from deminer._kernel.pure.boards.playout import Playout, disagreement_is_a_fault
from deminer._kernel.pure.counting.inference import ModelCount
from deminer._kernel.pure.game import READY, GameBase
from deminer._kernel.pure.guessing.fifty_fifties import fifty_fifty_of
from deminer._kernel.pure.guessing.safest import safest_cell
from deminer._kernel.pure.logic.deduce import deduce_singles
from deminer._kernel.steps import GameResult, GuessSource
from deminer._kernel.types import HIDDEN, Cell, Cells


def add_positions(
    positions: bytearray,
    masks: NDArray[np.uint8],
    first_click: Cell,
    clicks: NDArray[np.int64],
    counts: NDArray[np.int32],
) -> None:
    """Play `counts` of the clicks on each board in turn, and append the position before each."""
    _, height, width = masks.shape
    for mask, moves in zip(masks, np.split(clicks, counts.cumsum()[:-1]), strict=True):
        game, covered = GameBase(), bytearray(np.full(mask.shape, HIDDEN, np.int8))
        game._start(height, width, int(np.count_nonzero(mask)), covered, READY)
        game._lay(mask, mask)
        game.reveal(*first_click)
        for row, col in moves.tolist():
            poll()
            positions += game._bytes()
            game.reveal(row, col)


class Player(Adviser):
    """Plays on boards of one shape."""

    def play_many(
        self,
        masks: NDArray[np.uint8],
        first_click: Cell | None,
        cells: Cells | None,
        endings: NDArray[np.uint8],
        guess_counts: NDArray[np.int32],
    ) -> None:
        """Play each board on from `cells`, which it fits, and from `first_click`."""
        start = np.full(masks.shape[1:], HIDDEN, np.int8) if cells is None else cells
        for index, mask in enumerate(masks):
            game = _SolverGame(mask, start)
            endings[index] = game.play([] if first_click is None else [first_click])
            guess_counts[index] = len(game.guesses)

    def record_many(
        self,
        masks: NDArray[np.uint8],
        first_click: Cell,
        guesses_only: bool,
        endings: NDArray[np.uint8],
        counts: NDArray[np.int32],
    ) -> tuple[bytes, bytes]:
        """Play each board, and keep its guesses, or else all `trace`'s moves after the first.

        Returns the bytes of the positions, if they are guesses, and of the clicks as int64 pairs.
        `counts` gets how many each game has, and `endings` tells at least whether it was won.
        """
        positions, clicks = list[bytes](), list[Cell]()
        for index, mask in enumerate(masks):
            game = _SolverGame(mask, np.full(mask.shape, HIDDEN, np.int8))
            game.positions = positions if guesses_only else None
            endings[index] = game.play([first_click])
            kept = game.guesses if guesses_only else game.moves[1:]
            counts[index] = len(kept)
            clicks += kept
        return b"".join(positions), np.array(clicks, np.int64).tobytes()

    def trace(
        self, mask: NDArray[np.uint8], first_click: Cell
    ) -> tuple[bool, list[Cell], dict[Cell, GuessSource]]:
        """Whether the game is won, its moves, and the guesses among them with their steps."""
        game = _SolverGame(mask, np.full(mask.shape, HIDDEN, np.int8))
        return game.play([first_click]) == GameResult.WON, game.moves, game.guesses


class _SolverGame(Playout):
    """A game that the `fast` strategy plays, with its moves."""

    def __init__(self, mask: NDArray[np.uint8], cells: Cells) -> None:
        super().__init__(mask.view(np.bool_), cells)
        self.moves: list[Cell] = []
        self.guesses: dict[Cell, GuessSource] = {}
        self.positions: list[bytes] | None = None  # If given, it gets the one before each guess.
        self._counts: ModelCount | None = None  # if the last move was a guess

    def play(self, waiting: list[Cell]) -> GameResult:
        while all(self._move(cell) for cell in waiting if self.cells[cell] < 0):
            if self.referee.is_won:
                return GameResult.WON
            with disagreement_is_a_fault():
                waiting = self._next_moves()
        if self._counts and fifty_fifty_of(self.known, self._counts, self.moves[-1]):
            return GameResult.LOST_TO_FIFTY_FIFTY
        return GameResult.LOST

    def _next_moves(self) -> list[Cell]:
        """All that the easiest sort of logic proves safe, or else a guess."""
        deduce_singles(self.known)
        self._counts = None if self.known.safe else self.infer_if_stuck()
        if self._counts is None:
            return sorted(self.known.safe)
        cell = safest_cell(self.known, self._counts)
        self.guesses[cell] = GuessSource.SAFEST
        return [cell]

    def _move(self, cell: Cell) -> bool:
        if self.positions is not None and cell in self.guesses:
            self.positions.append(self.cells.tobytes())
        self.moves.append(cell)
        return self.click_and_flood(cell)
