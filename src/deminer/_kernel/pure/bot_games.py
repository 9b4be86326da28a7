"""Referees many games at once for a bot, which sees their positions and sends its clicks."""

from collections.abc import Iterator
from typing import final

import numpy as np
from numpy.typing import NDArray

from deminer._kernel.interrupt import poll
from deminer._kernel.pure.analysis import analyse
from deminer._kernel.pure.boards.playout import Playout, disagreement_is_a_fault
from deminer._kernel.pure.counting.inference import infer
from deminer._kernel.pure.guessing.fifty_fifties import fifty_fifty_of
from deminer._kernel.pure.logic.deduce import deduce_pairs
from deminer._kernel.steps import GameResult
from deminer._kernel.types import HIDDEN, Cell, Cells


@final
class BotGames:
    """Plays a stack of boards, a few at a time."""

    def __init__(self, height: int, width: int, budget: float = 1.0) -> None:
        self._untouched = np.full((height, width), HIDDEN, np.int8)

    def set_up(
        self,
        masks: NDArray[np.uint8],
        first_click: Cell | None,
        cells: Cells | None,
        seats: int,
        guesses_only: bool,
        endings: NDArray[np.uint8],
        guess_counts: NDArray[np.int32],
        forfeits: NDArray[np.uint8],
    ) -> None:
        """Each board goes on from `cells`, which it fits, and from `first_click`.

        Up to `seats` games are in play. The last three arrays are kept up as games go on.
        """
        start = self._untouched if cells is None else np.maximum(cells, HIDDEN)
        self._endings, self._guess_counts, self._forfeits = endings, guess_counts, forfeits
        self._seated: list[_Seat | None] = [None] * seats
        self._queue: Iterator[_Seat] = (
            _Seat(number, mask, start, first_click, guesses_only)
            for number, mask in enumerate(masks)
        )

    def turn(
        self,
        clicks: NDArray[np.int64],
        games: NDArray[np.int64],
        cells: Cells,
        chances: NDArray[np.float64] | None,
    ) -> int:
        """Make a row of clicks in each game that waits, and seat new games in place of ended ones.

        Clicks are indices in rows. A negative one, or a row that opens nothing, forfeits the game.
        Writes the numbers, positions and chances of the games that then wait, and returns how
        many they are. The first turn ignores its clicks.
        """
        waiting: list[_Seat | None] = []
        with disagreement_is_a_fault():
            for game, moves in zip(self._seated, clicks.tolist(), strict=True):
                if game is not None:
                    game.answer(moves)
                if game is None or not self._goes_on(game):
                    game = next(filter(self._goes_on, self._queue), None)
                if game is not None:
                    games[len(waiting)], cells[len(waiting)] = game.number, game.cells
                    if chances is not None:
                        analyse(game.cells, game.mines, False, 1.0, chances[len(waiting)])
                    waiting.append(game)
        self._seated = waiting
        return len(waiting)

    def _goes_on(self, game: "_Seat") -> bool:
        poll()
        self._guess_counts[game.number] = game.guesses
        if game.ending is not None:
            self._endings[game.number], self._forfeits[game.number] = game.ending, game.forfeited
        return game.ending is None


class _Seat(Playout):
    """A game in play. Its solver tells which of the bot's moves are guesses."""

    def __init__(
        self,
        number: int,
        mask: NDArray[np.uint8],
        cells: Cells,
        first_click: Cell | None,
        guesses_only: bool,
    ) -> None:
        super().__init__(mask.view(np.bool_), cells)
        self.number, self._guesses_only = number, guesses_only
        self.guesses, self.forfeited = 0, False
        self.ending = GameResult.WON if self.referee.is_won else None
        if first_click is not None and cells[first_click] < 0:
            self._open(first_click)
        self._open_certain()

    def answer(self, clicks: list[int]) -> None:
        forfeited = True
        for index in clicks:
            if index < 0:
                forfeited = True
                break
            if self.cells[cell := divmod(index, self.cells.shape[1])] < 0:
                forfeited = False
                self._play(cell)
                if self.ending is not None:
                    return
        if forfeited:
            self.ending, self.forfeited = GameResult.LOST, True
        self._open_certain()

    def _play(self, cell: Cell) -> None:
        known, counts = self.known, None
        if cell in known.undecided:
            deduce_pairs(known)
        if cell in known.undecided:
            counts = infer(known)
        self.guesses += cell not in known.safe
        self._open(cell)
        is_unlucky = self.ending == GameResult.LOST and cell in known.undecided
        if is_unlucky and counts and fifty_fifty_of(known, counts, cell):
            self.ending = GameResult.LOST_TO_FIFTY_FIFTY

    def _open_certain(self) -> None:
        if self._guesses_only and self.ending is None:
            self.open_all_safe()
            self.ending = GameResult.WON if self.referee.is_won else None

    def _open(self, cell: Cell) -> None:
        if not self.click_and_flood(cell):
            self.ending = GameResult.LOST
        elif self.referee.is_won:
            self.ending = GameResult.WON
