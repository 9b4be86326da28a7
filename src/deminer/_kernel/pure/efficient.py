"""Plays for the fewest clicks: one click, or whole games."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from deminer._kernel.pure import game
from deminer._kernel.pure.adviser import Adviser
from deminer._kernel.pure.boards.playout import disagreement_is_a_fault
from deminer._kernel.pure.counting.inference import infer
from deminer._kernel.pure.efficiency.outlook import CellKind, Outlook
from deminer._kernel.pure.efficiency.ranking import Ranker
from deminer._kernel.pure.grid import block, cells_of
from deminer._kernel.pure.guessing.fifty_fifties import fifty_fifty_of
from deminer._kernel.pure.guessing.safest import safest_cell
from deminer._kernel.pure.logic.knowledge import Knowledge
from deminer._kernel.steps import ClickKind, GameResult, GuessSource
from deminer._kernel.types import FLAG, HIDDEN, Cell, Cells
from deminer.errors import FalseProof

Trace: TypeAlias = list[tuple[ClickKind, Cell, GuessSource | None]]


class EfficientPlayer(Adviser):
    """For boards of one shape. It needs `rank_with` before all else."""

    def rank_with(self, weights: NDArray[np.float32]) -> None:
        self._ranker = Ranker(weights)

    def choose(self, cells: Cells, chances: NDArray[np.float64]) -> tuple[ClickKind, Cell, Cell]:
        """Where some cell is safe: the click, its cell, and the cell that it leads up to.

        A flag on a safe cell has to come off at some time, so that is first.
        """
        for cell in cells_of((cells == FLAG) & (chances == 0)):
            return ClickKind.TOGGLE_FLAG, cell, cell
        outlook = Outlook(cells, chances)
        aim = self._ranker.best_candidate(outlook)
        if outlook.kinds[aim] == CellKind.SAFE_CELL:
            return ClickKind.REVEAL, aim, aim
        for cell in block(*aim, *cells.shape):
            if outlook.kinds[cell] == CellKind.BARE_MINE:
                return ClickKind.TOGGLE_FLAG, cell, aim
        return ClickKind.CHORD, aim, aim

    def play_many(
        self,
        masks: NDArray[np.uint8],
        first_click: Cell,
        endings: NDArray[np.uint8],
        guess_counts: NDArray[np.int32],
        click_counts: NDArray[np.int32],
    ) -> None:
        for index, mask in enumerate(masks):
            endings[index], trace = self._play(mask, first_click)
            guess_counts[index] = sum(source is not None for _, _, source in trace)
            click_counts[index] = len(trace)

    def trace(self, mask: NDArray[np.uint8], first_click: Cell) -> tuple[bool, Trace]:
        """Whether the game is won, and each click, with the step that chose it if it is a guess."""
        ending, trace = self._play(mask, first_click)
        return ending == GameResult.WON, trace

    def _play(self, mask: NDArray[np.uint8], first_click: Cell) -> tuple[GameResult, Trace]:
        referee, mines = _ClickReferee(mask), int(mask.sum())
        referee.make(ClickKind.REVEAL, first_click, None)
        if referee.state == game.LOST:
            return GameResult.LOST, referee.trace
        while referee.state == game.PLAYING:
            known = Knowledge(referee.cells, mines)
            with disagreement_is_a_fault():
                counts = infer(known, self._budget)
            if known.safe:
                kind, cell, _ = self.choose(referee.cells, _chances_of(known, counts.chances))
                referee.make(kind, cell, None)
            else:
                cell = safest_cell(known, counts)
                referee.make(ClickKind.REVEAL, cell, GuessSource.SAFEST)
        if referee.state == game.WON:
            return GameResult.WON, referee.trace
        if known.safe:
            raise FalseProof("a click that the solver had proved safe opened a mine")
        is_forced = fifty_fifty_of(known, counts, cell)
        return GameResult.LOST_TO_FIFTY_FIFTY if is_forced else GameResult.LOST, referee.trace


class _ClickReferee(game.GameBase):
    """A game by the rules of `Game`, which notes its clicks."""

    def __init__(self, mask: NDArray[np.uint8]) -> None:
        height, width = mask.shape
        covered = bytearray(np.full(mask.shape, HIDDEN, np.int8))
        self._start(height, width, int(mask.sum()), covered, game.READY)
        self._lay(mask, mask)
        self.cells: Cells = np.asarray(self._view())
        self.trace: Trace = []

    @property
    def state(self) -> int:
        return self._state

    def make(self, kind: ClickKind, cell: Cell, source: GuessSource | None) -> None:
        (self.reveal, self.flag, self.chord)[kind](*cell)
        self.trace.append((kind, cell, source))


def _chances_of(known: Knowledge, counted: dict[Cell, float]) -> NDArray[np.float64]:
    chances = np.full((known.height, known.width), np.nan)
    proved = dict.fromkeys(known.safe, 0.0) | dict.fromkeys(known.mines, 1.0)
    for cell, chance in (counted | proved).items():
        chances[cell] = chance
    return chances
