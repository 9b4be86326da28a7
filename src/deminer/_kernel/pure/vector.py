"""Steps a batch of games. An action is `row * width + col` in the batch's grid."""

from typing import final

import numpy as np
from numpy.typing import NDArray

from deminer._kernel.batch import MINE, NO_ACTION, PADDING, Batch, Event
from deminer._kernel.pure.boards.playout import Playout, disagreement_is_a_fault
from deminer._kernel.pure.generate import BoardSpec, draw
from deminer._kernel.pure.grid import flood, numbers_of
from deminer._kernel.types import EXPLODED, HIDDEN, Cell, Cells


@final
class Stepper:
    """Makes the moves of one batch. An action is a cell of the grid, or else NO_ACTION."""

    def __init__(self, batch: Batch) -> None:
        self._batch = batch

    def cover(self, games: NDArray[np.int64], advance: int) -> None:
        """Begin an episode in each of these games: on its next level, and `advance` boards on."""
        batch = self._batch
        batch.episodes[games] += np.uint64(advance)
        batch.given[games] = False
        for game in games.tolist():
            height, width, mines = batch.levels[game] = batch.next_levels[game]
            batch.cells[game] = PADDING
            batch.cells[batch.board(game)] = HIDDEN
            batch.safe_left[game] = height * width - mines
            batch.fresh[game], batch.clicks[game], batch.over[game] = True, 0, False

    def admit(self, actions: NDArray[np.int64]) -> bool:
        """Give NO_ACTION to the games that are over. False if another's action is off the grid."""
        over, size = self._batch.over, self._batch.cells[0].size
        actions[over] = NO_ACTION
        return bool((over | ((actions >= 0) & (actions < size))).all())

    def deal(self, actions: NDArray[np.int64], radius: int) -> None:
        """Draw the mines of the games whose first click this is. To do it twice does no harm."""
        batch = self._batch
        for game, cell in self._clicks(actions):
            if batch.fresh[game] and batch.cells[game][cell] == HIDDEN:
                height, width, mines = batch.levels[game].tolist()
                wanted = BoardSpec(height, width, mines, cell, radius, int(batch.seeds[game]))
                mask = draw(wanted, int(batch.episodes[game]), 0)
                batch.lay(game, mask, numbers_of(mask))

    def step(self, actions: NDArray[np.int64]) -> None:
        """Click in each game, and write what happened and whether the game is over."""
        batch = self._batch
        batch.events[:] = Event.NOTHING
        for game, cell in self._clicks(actions):
            batch.events[game] = event = self._click(game, cell)
            batch.clicks[game] += 1
            height, width, _ = batch.levels[game].tolist()
            out_of_clicks = batch.clicks[game] >= min(batch.most_clicks, height * width)
            batch.over[game] = event >= Event.WIN or out_of_clicks

    def open_safe(self) -> None:
        """Open all that is certainly safe in the games whose event is PROGRESS. It may win them."""
        batch = self._batch
        for game in np.flatnonzero(batch.events == Event.PROGRESS).tolist():
            cells, mask = batch.cells[batch.board(game)], batch.numbers[batch.board(game)] == MINE
            playout = Playout(mask, cells)
            with disagreement_is_a_fault():
                playout.open_all_safe()
            cells[:] = playout.cells
            batch.safe_left[game] = np.count_nonzero((cells == HIDDEN) & ~mask)
            if not batch.safe_left[game]:
                batch.events[game], batch.over[game] = Event.WIN, True

    def tell(
        self, table: NDArray[np.float64], rewards: NDArray[np.float64], flags: NDArray[np.bool_]
    ) -> bool:
        """Write each event's reward from the table, and return whether any game is over.

        The rows of `flags` are: terminated, truncated, won, and over.
        """
        events, over = self._batch.events, self._batch.over
        rewards[:], terminated = table[events], events >= Event.WIN.value
        flags[:] = terminated, over ^ terminated, events == Event.WIN.value, over
        return bool(over.any())

    def show(self, cells: Cells, covered: Cells) -> None:
        """Copy the cells, and put 1 for each covered one in a flat row for each game."""
        cells[:] = self._batch.cells
        covered[:] = cells.reshape(covered.shape) == HIDDEN

    def _clicks(self, actions: NDArray[np.int64]) -> list[tuple[int, Cell]]:
        width = self._batch.cells.shape[2]
        games = np.flatnonzero(actions != NO_ACTION).tolist()
        return [(game, divmod(int(actions[game]), width)) for game in games]

    def _click(self, game: int, cell: Cell) -> Event:
        batch = self._batch
        if batch.cells[game][cell] != HIDDEN:
            return Event.WASTED
        batch.fresh[game] = False
        cells, numbers = batch.cells[batch.board(game)], batch.numbers[batch.board(game)]
        if numbers[cell] == MINE:
            cells[cell] = EXPLODED
            return Event.LOSS
        opened = flood([cell], cells == HIDDEN, numbers.view(np.uint8))
        cells[opened] = numbers[opened]
        batch.safe_left[game] -= np.count_nonzero(opened)
        return Event.PROGRESS if batch.safe_left[game] else Event.WIN
