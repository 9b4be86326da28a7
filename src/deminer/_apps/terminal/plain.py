"""Minesweeper a line at a time, for pipes and screen readers."""

import re
import sys
from collections.abc import Iterator
from typing import Final

import numpy as np

from deminer._apps.terminal import blind, pages, typed
from deminer._io import render
from deminer._io.replays import Action
from deminer._kernel.types import EXPLODED, FLAG, Cell
from deminer._kernel.wording import counted, percent, sentence
from deminer._services import coach
from deminer._services.coach import report
from deminer._services.playing import ending, saving
from deminer._services.playing.attempt import Attempt
from deminer.errors import DeminerError, InvalidInput
from deminer.game import Game, State

_USAGE: Final = "Type ROW COL to reveal a cell, or flag ROW COL, chord ROW COL, hint or quit."
_MOVES: Final[dict[str, Action]] = {
    "": "reveal",
    "r": "reveal",
    "reveal": "reveal",
    "f": "flag",
    "flag": "flag",
    "c": "chord",
    "chord": "chord",
}

_MARKS: Final = {
    ">": "next move",
    "_": "clue",
    "S": "safe",
    "*": "mine",
    "s": "would be safe",
    "m": "would be a mine",
    "X": "exploded",
    "!": "wrong flag",
}


def play(played: list[Attempt]) -> None:
    """Play the last attempt until the player quits or the input ends, adding any that follow.

    A pipe ends with the game. A person at a terminal is offered more.
    """
    lines = typed.lines()
    _introduce(played[-1])
    while _play_out(played[-1], lines) and sys.stdin is not None and sys.stdin.isatty():
        if not _offer_more(played, lines):
            return


def _introduce(attempt: Attempt) -> None:
    print(f"Minesweeper: {attempt.title}")
    print(_USAGE)
    print("? is a covered cell, F a flag and . a cell with no mine around it.")
    _show(attempt.game)


def _play_out(attempt: Attempt, lines: Iterator[str]) -> bool:
    """Returns whether the game came to its end."""
    attempt.start_clock()
    while not attempt.is_over:
        line = next(lines, None)
        if line is None:
            return False
        try:
            _obey(attempt, line)
        except DeminerError as error:
            print(sentence(error))
    _sum_up(attempt)
    return True


def _offer_more(played: list[Attempt], lines: Iterator[str]) -> bool:
    """Returns whether there is a game to play."""
    attempt = played[-1]
    undo = "undo to take the move back, " * attempt.can_take_back
    offer = f"Type review, again for the same board, {undo}or quit."
    print(offer)
    for line in lines:
        if line == "again":
            played.append(attempt.again())
            _show(played[-1].game)
            return True
        if line == "undo" and undo:
            _obey(attempt, line)
            return True
        try:
            told = report.paragraphs(coach.review(attempt.record)) if line == "review" else []
        except DeminerError as error:
            told = [sentence(error)]
        print(*told, offer, sep="\n\n")
    return False


def _obey(attempt: Attempt, line: str) -> None:
    if line == "undo":
        if not attempt.can_take_back:
            raise InvalidInput("a move can be taken back only once a game has been lost")
        attempt.take_back()
        _save_and_show(attempt)
        return
    if line == "hint":
        if not saving.use(attempt, "hint"):
            print(saving.ELSEWHERE)
        game = attempt.game
        advice = coach.advise(game.position, attempt.starts_safely)
        if advice.cell is not None:
            print(f"\n{_marked(game, pages.of_advice(advice)[0])}")
        print(advice.text)
        return
    word = re.split("[^a-z]", line, maxsplit=1)[0]
    if word not in _MOVES:
        raise InvalidInput(_USAGE)
    cell = typed.read_cell(line.removeprefix(word).strip(), attempt.game.level, _USAGE)
    idle = _why_idle(attempt.game, _MOVES[word], cell)
    attempt.play(_MOVES[word], cell)
    _save_and_show(attempt, idle)


def _save_and_show(attempt: Attempt, idle: str = "") -> None:
    if not (is_ours := saving.save(attempt)):
        print(saving.ELSEWHERE)
    elif attempt.trouble and not attempt.is_over:
        print(attempt.trouble)
    if idle and is_ours:
        print(f"{idle}. That counts as a click.")
    else:
        _show(attempt.game)


def _why_idle(game: Game, move: Action, cell: Cell) -> str:
    """Why a move would do nothing, if it would."""
    value = int(game.cells[cell])
    if move != "chord":
        if value >= 0:
            return f"{cell} is already open"
        is_stopped = move == "reveal" and value == FLAG
        return f"{cell} is flagged: flag it again to take the flag off" if is_stopped else ""
    if value < 0:
        return f"{cell} is covered, and a chord is made on an open number"
    row, col = cell
    around = game.cells[max(row - 1, 0) : row + 2, max(col - 1, 0) : col + 2]
    flags = int((around == FLAG).sum())
    if flags != value:
        return f"{cell} shows {value}, but has {counted(flags, 'flag')} around it"
    return f"{cell} has nothing left to open around it" if flags == (around < 0).sum() else ""


def _show(game: Game) -> None:
    if game.board is not None and game.state is State.LOST:
        faults = {"X": game.cells == EXPLODED, "!": (game.cells == FLAG) & ~game.board.mask}
        marks = {(row, col): mark for mark, at in faults.items() for row, col in np.argwhere(at)}
        print(f"\n{_marked(game, pages.Page('', marks=marks))}")
        return
    print(f"\n{render.text(game.position)}")
    if game.over:
        return
    odds = blind.blind_odds(game)
    if odds is None:
        print(f"Mines left: {game.mines_left}. {blind.too_many_flags(game)}")
    else:
        print(
            f"Mines left: {game.mines_left}. Cells left: {odds.remaining_cells}. "
            f"A blind guess risks {percent(odds.probability)}."
        )


def _marked(game: Game, page: pages.Page) -> str:
    """The grid with a page's marks, and their key. The space before a cell holds its pointer."""
    ruler, *rows = render.text(game.position).splitlines()
    grid, margin = [list(row) for row in rows], rows[0].index("|")
    width = (len(rows[0]) - margin - 1) // game.level.width
    pointers = dict.fromkeys(page.clues, "_") | ({} if page.cursor is None else {page.cursor: ">"})
    for before, marks in ((0, page.marks), (1, pointers)):
        for (row, col), mark in marks.items():
            grid[row][margin + (col + 1) * width - before] = mark
    used = {*page.marks.values(), *pointers.values()}
    key = "   ".join(f"{mark} {meaning}" for mark, meaning in _MARKS.items() if mark in used)
    return "\n".join([ruler, *map("".join, grid), key])


def _sum_up(attempt: Attempt) -> None:
    record, standing = attempt.record, ending.standing(attempt)
    if attempt.game.state is State.LOST:
        print(f"\nThe mines:\n{render.text(record.board)}")
        print(ending.verdict(record).text)
    elif record.won:
        sys.stdout.flush()  # The last move is on show before the search begins.
        print(ending.fewest(record))
    if standing:
        print(standing)
    print(ending.score(record))
    print(f"{ending.outcome(record)}.")
