"""Plays a user's bot on a stack of boards, and shows it nothing but positions."""

from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from deminer._kernel import backend
from deminer._kernel.interrupt import poll
from deminer._kernel.steps import GameResult
from deminer._kernel.types import Cell, Cells, Mask
from deminer._solver.bots.batch_bot import BatchBot, ask, seats_for
from deminer._solver.bots.referee import BOTS_TURN, Bot, Foul
from deminer._solver.bots.replies import cells_of, read_clicks, read_moves, stalled
from deminer.position import Position

Mover: TypeAlias = Callable[[int, Cells, int], object]  # from a game's number, cells and mines
OnFoul: TypeAlias = Callable[[int, Foul], object]  # is told the number of the game that it lost

_FORFEIT = -1  # as a click


class Finished(NamedTuple):
    """Games as the back ends report them."""

    endings: NDArray[np.uint8]
    guess_counts: NDArray[np.int32]

    @classmethod
    def empty(cls, count: int) -> "Finished":
        return cls(np.empty(count, np.uint8), np.empty(count, np.int32))

    @property
    def won(self) -> NDArray[np.bool_]:
        return np.equal(self.endings, GameResult.WON.value)

    @property
    def forced_losses(self) -> NDArray[np.bool_]:
        return np.equal(self.endings, GameResult.LOST_TO_FIFTY_FIFTY.value)


class Turn(NamedTuple):
    """One call of a `BatchBot`, with a row for each position that it was shown."""

    games: NDArray[np.int64]
    cells: Cells
    moves: NDArray[np.int64]  # indices in rows
    guessed: NDArray[np.bool_]


def refuse(game: int, foul: Foul) -> None:
    """Outside a contest there is nobody to forfeit to."""
    raise foul


def play_bot(
    bot: Bot,
    masks: Mask,
    first_click: Cell | None,
    cells: Cells | None = None,
    on_foul: OnFoul = refuse,
) -> Finished:
    """Play each board on from `cells`, which it fits, with `first_click` made for the bot."""

    def move(game: int, shown: Cells, mines: int) -> object:
        return bot(Position(shown, mines))

    with BOTS_TURN:
        if not isinstance(bot, BatchBot):
            return play_in_turn(move, masks, first_click, cells, on_foul)
        finished = Finished.empty(len(masks))
        for mines, games in _by_total(masks):
            finished.endings[games], finished.guess_counts[games] = play_together(
                bot, masks[games], mines, first_click, cells, _renumbered(on_foul, games)
            )
        return finished


def play_in_turn(
    move: Mover, masks: Mask, first_click: Cell | None, cells: Cells | None, on_foul: OnFoul
) -> Finished:
    """One game after another. A reply may hold many cells, and is read only as far as is needed."""
    referee, finished, forfeits = _set_up(masks, first_click, cells, 1, False)
    _, height, width = masks.shape
    totals = _totals(masks).tolist()
    games, shown = np.empty(1, np.int64), np.empty((1, height, width), np.int8)
    position, click = shown[0], np.zeros((1, 1), np.int64)
    waiting = referee.turn(click, games, shown, None)
    while waiting:
        poll()
        game, reply = games.item(), None
        try:
            reply = move(game, position, totals[game])
            clicks, foul = read_clicks(reply, height, width)
        except Foul as error:
            clicks, foul = [], error
        if foul or not clicks:
            clicks.append(_FORFEIT)
        click[0, 0] = clicks[0]
        row = click if len(clicks) == 1 else np.array([clicks], np.int64)
        waiting = referee.turn(row, games, shown, None)
        if forfeits[game]:
            on_foul(game, foul or stalled(reply))
    return finished


def trace(bot: Bot, mask: Mask, first_click: Cell) -> tuple[bool, list[Cell], list[Cell]]:
    """Whether the bot wins one game, its moves, and the guesses among them."""
    referee, finished, _ = _set_up(mask[None], first_click, None, 1, False)
    (height, width), mines = mask.shape, int(np.count_nonzero(mask))
    games, shown = np.empty(1, np.int64), np.empty((1, height, width), np.int8)
    moves, guesses = [first_click], list[Cell]()
    waiting = referee.turn(np.zeros((1, 1), np.int64), games, shown, None)
    with BOTS_TURN:
        while waiting:
            reply, made = bot(Position(shown[0], mines)), len(moves)
            for row, col in cells_of(reply, (height, width)):
                if shown[0, row, col] < 0:
                    click = np.array([[row * width + col]], np.int64)
                    waiting = referee.turn(click, games, shown, None)
                    moves.append((row, col))
                    if finished.guess_counts[0] > len(guesses):
                        guesses.append((row, col))
                if not waiting:
                    break
            if len(moves) == made:
                raise stalled(reply)
    return bool(finished.won[0]), moves, guesses


def play_together(
    bot: BatchBot,
    masks: Mask,
    mines: int,
    first_click: Cell | None,
    cells: Cells | None,
    on_foul: OnFoul,
    on_turn: Callable[[Turn], object] | None = None,
) -> Finished:
    """Many games at once, all of so many mines. `on_turn` hears of moves once they are made."""
    count, height, width = masks.shape
    seats = min(seats_for(bot, height * width), count)
    referee, finished, forfeits = _set_up(masks, first_click, cells, seats, bot.guesses_only)
    moves, asked = np.zeros(seats, np.int64), np.empty(0, np.int64)
    fouls: dict[int, Foul] = {}
    reads_chances, seen = False, np.empty((0, height, width), np.int8)
    while True:
        poll()
        games, shown = np.empty(len(moves), np.int64), np.empty((len(moves), height, width), "i1")
        # The back end has counted most of each position already, so for a bot that read the
        # probabilities last time it fills them in too.
        chances = np.empty(shown.shape) if reads_chances else None
        guess_counts = finished.guess_counts[asked]
        waiting = referee.turn(moves.reshape(-1, 1), games, shown, chances)
        for row in np.flatnonzero(forfeits[asked]).tolist():
            on_foul(int(asked[row]), fouls.get(row) or stalled(divmod(int(moves[row]), width)))
        if on_turn and len(asked):
            on_turn(Turn(asked, seen, moves, finished.guess_counts[asked] > guess_counts))
        if not waiting:
            return finished
        asked, chances = games[:waiting], None if chances is None else chances[:waiting]
        if on_turn:
            seen = shown[:waiting].copy()  # The bot may change its own.
        try:
            reply, reads_chances = ask(bot.function, shown[:waiting], mines, chances)
            moves, fouls = read_moves(reply, waiting, (height, width))
        except Foul as foul:
            moves = np.full(waiting, _FORFEIT, np.int64)
            fouls = dict.fromkeys(range(waiting), foul)


def _set_up(
    masks: Mask, first_click: Cell | None, cells: Cells | None, seats: int, guesses_only: bool
) -> tuple["backend.bot_games.BotGames", Finished, NDArray[np.uint8]]:
    count, height, width = masks.shape
    referee = backend.bot_games.BotGames(height, width)
    finished, forfeits = Finished.empty(count), np.zeros(count, np.uint8)
    referee.set_up(
        masks.view(np.uint8), first_click, cells, seats, guesses_only, *finished, forfeits
    )
    return referee, finished, forfeits


def _totals(masks: Mask) -> NDArray[np.int32]:
    totals: NDArray[np.int32] = masks.view(np.uint8).sum(axis=(1, 2), dtype=np.int32)
    return totals


def _by_total(masks: Mask) -> Iterator[tuple[int, NDArray[np.intp]]]:
    """The boards that have each total of mines, since the positions of a batch share one."""
    totals = _totals(masks)
    for mines in np.unique(totals).tolist():
        yield mines, np.flatnonzero(totals == mines)


def _renumbered(on_foul: OnFoul, games: NDArray[np.intp]) -> OnFoul:
    return lambda game, foul: on_foul(int(games[game]), foul)
