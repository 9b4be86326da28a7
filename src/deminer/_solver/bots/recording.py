"""Keeps a bot's guesses or clicks, as the back ends' `record_many` keeps a strategy's."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from deminer._kernel.types import Cell, Cells, Mask
from deminer._solver.analysis import analyse
from deminer._solver.bots.batch_bot import BatchBot
from deminer._solver.bots.bot_games import Turn, play_together, refuse, trace
from deminer._solver.bots.referee import BOTS_TURN, Bot
from deminer.board import Board
from deminer.game import Game


class Recorded(NamedTuple):
    """Rows in the order of the games, and then of play."""

    cells: bytes | bytearray  # the position before each click, if only guesses are kept
    clicks: bytes  # pairs of int64
    counts: NDArray[np.int32]  # the rows of each game
    won: NDArray[np.bool_]  # for each game


def record_bot(bot: Bot, masks: Mask, first_click: Cell, guesses_only: bool) -> Recorded:
    """The guesses, or else all `solve`'s moves after the first. The masks have one total."""
    if not isinstance(bot, BatchBot):
        return _record_in_turn(bot, masks, first_click, guesses_only)
    if guesses_only or not bot.guesses_only:
        return _record_together(bot, masks, first_click, guesses_only)
    return _with_safe_clicks(_record_together(bot, masks, first_click, True), masks, first_click)


def _record_in_turn(bot: Bot, masks: Mask, first_click: Cell, guesses_only: bool) -> Recorded:
    cells, clicks = bytearray(), list[Cell]()
    counts, won = np.empty(len(masks), np.int32), np.empty(len(masks), np.bool_)
    for number, mask in enumerate(masks):
        won[number], moves, guesses = trace(bot, mask, first_click)
        kept = guesses if guesses_only else moves[1:]
        clicks += kept
        counts[number] = len(kept)
        if guesses_only:
            game, guessed = Game(Board(mask), first_click), set(guesses)
            for cell in moves[1:]:
                if cell in guessed:
                    cells += game.cells.data
                game.reveal(*cell)
    return Recorded(cells, np.array(clicks, np.int64).tobytes(), counts, won)


def _record_together(bot: BatchBot, masks: Mask, first_click: Cell, guesses_only: bool) -> Recorded:
    games, moves, shown = [np.empty(0, np.int64)], [np.empty(0, np.int64)], list[Cells]()

    def keep(turn: Turn) -> None:
        rows = np.flatnonzero(turn.guessed) if guesses_only else np.arange(len(turn.games))
        games.append(turn.games[rows])
        moves.append(turn.moves[rows])
        if guesses_only:
            shown.append(turn.cells[rows])

    mines = int(np.count_nonzero(masks[0]))
    with BOTS_TURN:
        finished = play_together(bot, masks, mines, first_click, None, refuse, keep)

    numbers = np.concatenate(games)
    order = np.argsort(numbers, kind="stable")
    clicks = np.stack(np.divmod(np.concatenate(moves)[order], masks.shape[2]), axis=1)
    counts = np.bincount(numbers, minlength=len(masks)).astype(np.int32)
    return Recorded(_in_order(shown, order), clicks.tobytes(), counts, finished.won)


def _in_order(stacks: list[Cells], order: NDArray[np.intp]) -> bytearray:
    """The bytes of `np.concatenate(stacks)[order]`, without its two copies."""
    cells = bytearray(sum(stack.size for stack in stacks))
    places, done = np.argsort(order), 0
    for stack in stacks:
        rows = np.ndarray((len(order), *stack.shape[1:]), np.int8, cells)
        rows[places[done : done + len(stack)]] = stack
        done += len(stack)
    return cells


def _with_safe_clicks(guesses: Recorded, masks: Mask, first_click: Cell) -> Recorded:
    """All the clicks of games in which the engine opened the safe cells."""
    pairs = np.frombuffer(guesses.clicks, np.int64).reshape(-1, 2).tolist()
    guessed = [(row, col) for row, col in pairs]
    shown = np.ndarray((len(guessed), *masks.shape[1:]), np.int8, guesses.cells)
    clicks, counts, done = list[Cell](), np.empty_like(guesses.counts), 0
    for number, count in enumerate(guesses.counts.tolist()):
        game, before = Game(Board(masks[number]), first_click), len(clicks)
        for row in range(done, done + count):
            clicks += _open_as_proved(game, shown[row] >= 0)
            clicks.append(guessed[row])
            game.reveal(*guessed[row])
        if guesses.won[number]:
            clicks += _open_as_proved(game, ~masks[number])
        counts[number], done = len(clicks) - before, done + count
    return Recorded(b"", np.array(clicks, np.int64).tobytes(), counts, guesses.won)


def _open_as_proved(game: Game, wanted: Mask) -> Iterator[Cell]:
    """Open safe cells in the order of `solve`: all that a position proves, in reading order."""
    while (left := wanted & (game.cells < 0)).any():
        proved = left & (analyse(game.position).probabilities == 0)
        # Where a count is cut short, the engine may have proved more from earlier positions.
        for row, col in np.argwhere(proved if proved.any() else left).tolist():
            if game.cells[row, col] < 0:
                game.reveal(row, col)
                yield row, col
