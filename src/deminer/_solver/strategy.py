"""The bots: one move, one game, or a stack of games."""

from concurrent.futures import Executor
from dataclasses import dataclass, field
from functools import lru_cache, partial
from typing import Any, Final, Literal, TypeAlias, get_args

import numpy as np
from numpy.typing import ArrayLike, NDArray

from deminer._boards.generation import Recipe
from deminer._kernel import backend
from deminer._kernel.checks import (
    MAX_SOLVER_CELLS,
    as_cell,
    as_cells,
    as_choice,
    as_mask,
    as_totals,
    check_size,
    show,
)
from deminer._kernel.cluster import Progress, WorkerPool
from deminer._kernel.steps import GuessSource
from deminer._kernel.types import FLAG, Action, Cell, Cells, Mask, Start
from deminer._solver.analysis import (
    Analysis,
    analyse,
    check_alive,
    check_has_move,
    naming_position,
    solver_cells,
)
from deminer._solver.bots import bot_games
from deminer._solver.bots.batch_bot import BatchBot, seats_for
from deminer._solver.bots.bot_games import Finished
from deminer._solver.bots.referee import Bot
from deminer._solver.efficiency import Goal, as_goal, check_efficient_play, trace_efficiently
from deminer._solver.effort import EFFORTS, equip, make_player
from deminer._solver.evaluation import words
from deminer._solver.evaluation.reasons import REASONS, Reason, justify
from deminer.board import Board
from deminer.errors import BackendUnavailable, InvalidInput
from deminer.level import Level, check_playable
from deminer.position import Position, solver_parts

Strategy: TypeAlias = Literal["fast", "strong", "best"]

_STRATEGIES: Final = get_args(Strategy)
_STARTS: Final = get_args(Start)
# A part of a run lasts some tens of milliseconds.
_CELLS_PER_PART: Final = {
    "fast": 1 << 20 if backend.BACKEND == "native" else 1 << 12,
    "strong": 1 << 17,
    "best": 1 << 14,
}
# The last batches of a part are not full, so a part has many; but its boards are held at once.
_BATCHES_PER_PART: Final = 8
_BOT_CELLS_PER_SENT_PART: Final = 1 << 11


@dataclass(frozen=True, slots=True)
class Move:
    """A cell to open. `win_chance` is that of perfect play, where a search has found it.

    `reason` names the step that chose the cell, and `text` says why in a player's words.
    """

    cell: Cell
    risk: float
    flagged: bool
    win_chance: float | None
    reason: Reason | None = field(default=None, kw_only=True, compare=False, repr=False)
    text: str = field(default="", kw_only=True, compare=False, repr=False)


@dataclass(frozen=True, slots=True)
class Solution:
    """One game: each click from the first on, and the later ones that were guesses, with why."""

    won: bool
    moves: list[Cell]
    guesses: list[Cell]
    reasons: tuple[Reason, ...] = field(default=(), kw_only=True, compare=False, repr=False)
    _actions: list[tuple[Action, Cell]] | None = field(default=None, kw_only=True, repr=False)

    @property
    def actions(self) -> list[tuple[Action, Cell]]:
        """Each of `moves` with its action. Only a game for efficiency has flags and chords."""
        return self._actions or [("reveal", cell) for cell in self.moves]


@dataclass(frozen=True, slots=True, eq=False)
class Solutions:
    """A stack of games. `forced_losses` is true where an unavoidable 50/50 lost one."""

    won: NDArray[np.bool_]
    guess_counts: NDArray[np.int32]
    forced_losses: NDArray[np.bool_] = field(kw_only=True)


@dataclass(frozen=True, slots=True, eq=False)
class Moves:
    """The move in each of a stack of positions: `cells` is `(n, 2)`, and `risks` `(n,)`."""

    cells: NDArray[np.int64]
    risks: NDArray[np.float64]


def best_move(
    position: Position, *, strategy: Strategy | None = None, start: Start = "safe"
) -> Move:
    """A certainly safe cell, or else the strategy's guess.

    On an untouched position it is the standard first click for the rule `start`.
    """
    cells, shape, mines = solver_parts(position, False)
    strategy, start = as_strategy(strategy), as_choice(start, "start", _STARTS)
    purpose = "moves", strategy
    chooser = backend.spare.take_spare(purpose, *shape) or _chooser(shape, strategy)
    if (chosen := chooser.choose(cells, mines)) is None:
        check_alive(position.cells)
        return move_from(analyse(position), strategy, start)
    cell, risk, flagged, win_chance, step = chosen
    if not risk:
        move = _safe_move(cell, flagged, win_chance)
    else:
        option = words.Option(cell, risk, win_chance)
        if step == GuessSource.SAFEST:  # Its words need no other cell's chance.
            text = words.safest(option)
        else:
            text = justify(analyse(position), chooser, option, step)
        move = Move(cell, risk, flagged, win_chance, reason=REASONS[step], text=text)
    backend.spare.keep_spare(purpose, chooser)
    return move


@lru_cache(4096)
def _safe_move(cell: Cell, flagged: bool, win_chance: float | None) -> Move:
    """Most of a game's moves are these, and one is much quicker to look up than to word."""
    text = words.safe(words.Option(cell, 0.0))
    return Move(cell, 0.0, flagged, win_chance, reason="safe", text=text)


def best_move_many(
    cells: ArrayLike,
    mines: ArrayLike,
    *,
    strategy: Strategy | None = None,
    start: Start = "safe",
    threads: int | None = None,
    executor: Executor | Any | None = None,
    progress: Progress | None = None,
) -> Moves:
    """`best_move` for a stack of positions' cells. `mines` is one total, or one for each."""
    stack = as_cells(cells, (3,), MAX_SOLVER_CELLS)
    count, height, width = stack.shape
    totals, name = as_totals(mines, count, height * width), as_strategy(strategy)
    work = partial(choose_moves, name, as_choice(start, "start", _STARTS))
    moves, risks = np.empty(count, np.int64), np.empty(count)
    WorkerPool.of(threads, executor, progress).fill(
        work, (stack, totals), (moves, risks), _games_per_part(height * width, name)
    )
    return Moves(np.stack(np.divmod(moves, width), axis=1), risks)


def choose_moves(
    strategy: Strategy,
    start: Start,
    first: int,
    stack: Cells,
    totals: NDArray[np.int64],
    moves: NDArray[np.int64],
    risks: NDArray[np.float64],
) -> None:
    _, height, width = stack.shape
    _chooser((height, width), strategy).choose_many(stack, totals, moves, risks)
    for row in np.flatnonzero(moves < 0).tolist():
        with naming_position(first + row):
            move = best_move(Position(stack[row], totals[row]), strategy=strategy, start=start)
        moves[row], risks[row] = move.cell[0] * width + move.cell[1], move.risk


def move_from(
    analysis: Analysis, strategy: Strategy | None, start: Start, budget: float = 1.0
) -> Move:
    """`best_move`, for a position that has been analysed on this budget."""
    cells, level = analysis.position.cells, analysis.position.level
    chances, strategy = analysis.probabilities, as_strategy(strategy)
    start = as_choice(start, "start", _STARTS)
    check_has_move(analysis)

    reason: Reason
    win_chance = None
    if (cells < 0).all():
        cell = standard_first_click(level, start)
        Recipe.of(level, cell, start=start, seed=0)  # It refuses a rule that the mines do not fit.
        risk = level.density if start == "any" else 0.0
        reason, text = "first", words.first_click(words.Option(cell, risk))
    elif (safe := chances == 0).any():
        unflagged = safe & (cells != FLAG)
        cell = divmod(int((unflagged if unflagged.any() else safe).argmax()), level.width)
        if strategy != "fast":
            win_chance = _player(level.shape, strategy, budget).win_chance(cells, level.mines)
        return _safe_move(cell, bool(cells[cell] == FLAG), win_chance)
    else:
        player = _player(level.shape, strategy, budget)
        cell, win_chance, step = player.guess(cells, level.mines)
        risk = float(chances[cell])
        reason = REASONS[step]
        text = justify(analysis, player, words.Option(cell, risk, win_chance), step)
    return Move(cell, risk, bool(cells[cell] == FLAG), win_chance, reason=reason, text=text)


def solve(
    board: Board,
    first_click: Cell | None = None,
    *,
    strategy: Strategy | Bot | None = None,
    goal: Goal = "win",
) -> Solution:
    """Play one board, from `first_click`, or else the board's own, or else the corner.

    With the goal "efficiency" it makes the same guesses, and `efficient_move`'s other clicks.
    """
    if not isinstance(board, Board):
        raise InvalidInput(f"expected a Board, not {show(type(board).__name__)}")
    shape = board.level.shape
    check_size(*shape, MAX_SOLVER_CELLS)
    check_playable(board.level)
    if first_click is None:
        first_click = board.first_click or (0, 0)
    cell = as_cell(first_click, *shape, "first_click")
    actions = None
    if as_goal(goal) == "efficiency":
        check_efficient_play(board.level, strategy)
        won, actions, steps = trace_efficiently(board.mask, cell, as_strategy(strategy))
        moves = [clicked for _, clicked in actions]
    elif callable(strategy):
        return Solution(*bot_games.trace(strategy, board.mask, cell))
    else:
        name = as_strategy(strategy)
        player = backend.spare.take_spare(("games", name), *shape) or _player(shape, name)
        won, moves, steps = player.trace(board.mask.view(np.uint8), cell)
        backend.spare.keep_spare(("games", name), player)
    reasons = tuple(REASONS[step] for step in steps.values())
    return Solution(won, moves, list(steps), reasons=reasons, _actions=actions)


def solve_many(
    masks: ArrayLike,
    first_click: Cell | None = None,
    *,
    position: Position | None = None,
    strategy: Strategy | Bot | None = None,
    threads: int | None = None,
    executor: Executor | Any | None = None,
    progress: Progress | None = None,
) -> Solutions:
    """Play a stack of boards. With a position, each goes on from it, `first_click` next.

    A user's bot is called on this thread, whatever `threads` is, unless an `executor` plays.
    """
    stack = as_mask(masks, (3,), MAX_SOLVER_CELLS)
    count, height, width = stack.shape
    player = strategy if callable(strategy) else as_strategy(strategy)
    workers, most = share_out(player, height * width, WorkerPool.of(threads, executor, progress))
    cells = None if position is None else solver_cells(position)
    if cells is not None:
        check_alive(cells)
        if cells.shape != (height, width):
            raise InvalidInput(f"the masks are {width}x{height}, but the position is not")
    if first_click is not None:
        first_click = as_cell(first_click, height, width, "first_click")
    elif cells is None or (cells < 0).all():
        first_click = (0, 0)
    result = Finished.empty(count)
    workers.fill(partial(solve_boards, player, position, first_click), (stack,), result, most)
    return Solutions(result.won, result.guess_counts, forced_losses=result.forced_losses)


def solve_boards(
    strategy: Strategy | Bot,
    position: Position | None,
    first_click: Cell | None,
    first: int,
    masks: Mask,
    endings: NDArray[np.uint8],
    guess_counts: NDArray[np.int32],
) -> None:
    masks = masks.copy()  # What was checked cannot then change under the core.
    check_boards(masks, position, first)
    cells = None if position is None else position.cells
    endings[:], guess_counts[:] = play_boards(masks, first_click, strategy, cells)


def play_boards(
    masks: Mask, first_click: Cell | None, strategy: Strategy | Bot, cells: Cells | None = None
) -> Finished:
    """`solve_many` on this thread, for arguments that have been checked."""
    if callable(strategy):
        return bot_games.play_bot(strategy, masks, first_click, cells)
    played = Finished.empty(len(masks))
    player = _player((masks.shape[1], masks.shape[2]), strategy)
    player.play_many(masks.view(np.uint8), first_click, cells, *played)
    return played


def share_out(player: Strategy | Bot, cells: int, workers: WorkerPool) -> tuple[WorkerPool, int]:
    """Who plays games of so many cells, and the most that one is given at a time."""
    most = _games_per_part(cells, player)
    if not callable(player):
        return workers, most
    if workers.executor is None:  # Threads would only take turns at a Python function.
        return workers.without_threads(), most
    return workers, max(_BOT_CELLS_PER_SENT_PART // cells, most)


def _games_per_part(cells: int, strategy: Strategy | Bot) -> int:
    if isinstance(strategy, BatchBot):
        return _BATCHES_PER_PART * seats_for(strategy, cells)
    if callable(strategy):
        return 1
    return max(_CELLS_PER_PART[strategy] // max(cells, 64), 1)


def standard_first_click(level: Level, start: Start) -> Cell:
    """The first click that published win rates use."""
    inset = 0 if start != "opening" else 3 if level.width > 16 else 2
    return min(inset, level.height - 1), min(inset, level.width - 1)


def as_strategy(strategy: object) -> Strategy:
    """The strategy's name, with the default for None."""
    native = backend.BACKEND == "native"
    if strategy is None:
        return "strong" if native else "fast"
    name: Strategy = as_choice(strategy, "strategy", _STRATEGIES)
    if name != "fast" and not native:
        raise BackendUnavailable(
            f"the {name!r} strategy needs the compiled core, and the fallback has only 'fast': "
            "install a C compiler and reinstall deminer"
        )
    return name


def _player(
    shape: tuple[int, int], strategy: Strategy, budget: float = 1.0
) -> "backend.play.Player":
    return make_player(shape, EFFORTS.get(strategy), budget)


def _chooser(shape: tuple[int, int], strategy: Strategy) -> "backend.choice.Chooser":
    chooser = backend.choice.Chooser(*shape)
    equip(chooser, shape, EFFORTS.get(strategy))
    return chooser


def check_boards(masks: Mask, position: Position | None, first_index: int) -> None:
    wrong, fault = masks.all(axis=(1, 2)), "is all mines, so no game can be played on it"
    if position is not None and not wrong.any():
        cells = position.cells
        numbers = np.empty(masks.shape, np.uint8)
        backend.grid.count_neighbours(masks, numbers)
        wrong = ((cells >= 0) & (masks | (numbers.view(np.int8) != cells))).any(axis=(1, 2))
        wrong |= masks.view(np.uint8).sum(axis=(1, 2), dtype=np.int32) != position.mines
        fault = "does not fit the position's numbers and mine count"
    if np.any(wrong):
        raise InvalidInput(f"mask {first_index + int(np.argmax(wrong))} {fault}")
