"""Plays whole games."""

import numpy as np
from numpy.typing import NDArray

from deminer._kernel.pure.adviser import Adviser
from deminer._kernel.pure.boards.playout import check_unfinished, click, disagreement_is_a_fault
from deminer._kernel.pure.boards.referee import Referee
from deminer._kernel.pure.counting.survey import Census, survey
from deminer._kernel.pure.guessing.fifty_fifties import fifty_fifty_of
from deminer._kernel.pure.guessing.safest import safest_cell
from deminer._kernel.pure.logic.deduce import deduce_pairs, deduce_singles
from deminer._kernel.pure.logic.knowledge import Knowledge
from deminer._kernel.steps import GameResult, GuessSource
from deminer._kernel.types import HIDDEN, Cell, Cells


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
        for index, mask in enumerate(masks):
            game = _Playout(mask, np.full(mask.shape, HIDDEN, np.int8) if cells is None else cells)
            endings[index] = game.play([] if first_click is None else [first_click])
            guess_counts[index] = len(game.guesses)

    def trace(
        self, mask: NDArray[np.uint8], first_click: Cell
    ) -> tuple[bool, list[Cell], dict[Cell, GuessSource]]:
        """Whether the game is won, its moves, and the guesses among them with their steps."""
        game = _Playout(mask, np.full(mask.shape, HIDDEN, np.int8))
        return game.play([first_click]) == GameResult.WON, game.moves, game.guesses


class _Playout:
    """A solver in a game. It sees only `_cells`, and the referee says who won."""

    def __init__(self, mask: NDArray[np.uint8], cells: Cells) -> None:
        self._referee = Referee(mask.view(np.bool_), cells >= 0)
        self._cells, self._mines = cells.copy(), int(np.count_nonzero(mask))
        self._known = Knowledge(cells, self._mines)
        self.moves: list[Cell] = []
        self.guesses: dict[Cell, GuessSource] = {}
        self._census: Census | None = None  # at the last guess

    def play(self, waiting: list[Cell]) -> GameResult:
        while all(self._click(cell) for cell in waiting if self._cells[cell] < 0):
            if self._referee.is_won:
                return GameResult.WON
            with disagreement_is_a_fault():
                waiting = self._next_moves()
        if self._census and fifty_fifty_of(self._known, self._census, self.moves[-1]):
            return GameResult.LOST_TO_FIFTY_FIFTY
        return GameResult.LOST

    def _next_moves(self) -> list[Cell]:
        """All that the easiest sort of logic proves safe, or else a guess."""
        known = self._known
        deduce_singles(known)
        if not known.safe:
            deduce_pairs(known)
        if known.safe:
            return sorted(known.safe)
        census = survey(known)
        if not known.safe and census.count is None:
            # An estimate must depend on this position alone, not on what earlier ones proved.
            known = self._known = Knowledge(self._cells, self._mines)
            census = survey(known)
        if known.safe:
            return sorted(known.safe)
        check_unfinished(known)
        cell, self._census = safest_cell(known, census), census
        self.guesses[cell] = GuessSource.SAFEST
        return [cell]

    def _click(self, cell: Cell) -> bool:
        self.moves.append(cell)
        flood = [cell]
        for reached in flood:
            if self._cells[reached] < 0:
                number = click(self._known, self._referee, reached)
                if number is None:
                    return False
                self._cells[reached] = number
                flood.extend(() if number else self._known.neighbours(reached))
        return True
