"""Elude: uncover every cell that has no mine, by luck alone."""

import math
from typing import Final

from deminer._apps.terminal import typed
from deminer._boards.generation import generate
from deminer._kernel.checks import show
from deminer._kernel.types import Cell
from deminer._kernel.wording import counted, percent, sentence
from deminer.errors import InvalidInput
from deminer.level import LEVELS, Level

LEVEL_NAMES: Final = ("newbie", "specialist", "master")

_USAGE: Final = "Type a cell as ROW COL, such as 2 3, or quit."


class Elude:
    """No numbers and no flood, and the first step can lose."""

    def __init__(self, level: Level, seed: int) -> None:
        self.level = level
        board = generate(level, start="any", seed=seed)
        self.mines: list[Cell] = [(row, col) for row, col in board.coordinates.tolist()]
        self.uncovered: set[Cell] = set()
        self.hit: Cell | None = None

    @property
    def closed(self) -> int:
        return self.level.cells - len(self.uncovered)

    @property
    def over(self) -> bool:
        return self.hit is not None or self.closed == len(self.mines)

    def step(self, cell: Cell) -> None:
        if cell in self.uncovered:
            raise InvalidInput(f"{cell} is already open: choose a closed cell")
        if cell in self.mines:
            self.hit = cell
        else:
            self.uncovered.add(cell)

    def chances(self) -> str:
        safe = self.closed - len(self.mines)
        # To win is to leave closed exactly one of the equally likely sets of mines.
        layouts = math.comb(self.closed, len(self.mines))
        return (
            f"Chance of surviving the next step: {percent(safe / self.closed)} "
            f"({safe} in {self.closed}).\nChance of winning from here: 1 in {layouts:,}."
        )

    def draw(self, *, with_mines: bool) -> str:
        symbols = dict.fromkeys(self.uncovered, "O")
        if with_mines:
            symbols |= dict.fromkeys(self.mines, "*")
        cols = range(self.level.width)
        lines = [" ".join([" ", *map(str, cols)])]
        for row in range(self.level.height):
            lines.append(" ".join([str(row), *(symbols.get((row, col), "-") for col in cols)]))
        return "\n".join(lines)


def read_level(text: str) -> Level:
    for name in LEVEL_NAMES:
        if text.strip().lower() in (name, str(LEVELS[name])):
            return LEVELS[name]
    raise InvalidInput(f"Elude's levels are {', '.join(LEVEL_NAMES)}, not {show(text)}")


def play(level: Level | None, seed: int, cheat: bool) -> None:
    """Play until the game is over, the player quits or the input ends."""
    if level is None:
        level, asked_to_cheat = _ask_for_level()
        if level is None:
            return
        cheat |= asked_to_cheat
    game = Elude(level, seed)
    print(f"Elude: {level}, seed {seed}")
    print(f"Uncover the {counted(level.cells - level.mines, 'cell')} with no mine, one at a time.")
    print(_USAGE)
    if cheat:
        _show_mines(game)
    _show(game)
    for line in typed.lines():
        try:
            _obey(game, line)
        except InvalidInput as error:
            print(sentence(error))
        if game.over:
            _show_mines(game)
            print("You won." if game.hit is None else f"{game.hit} was a mine.\nYou lost.")
            return


def _ask_for_level() -> tuple[Level | None, bool]:
    """The level, or None if the player left; and whether they typed `cheat` on the way."""
    print("Choose a level:")
    for number, name in enumerate(LEVEL_NAMES, 1):
        print(f"  {number}  {name} {LEVELS[name]}")
    numbered = {str(number): name for number, name in enumerate(LEVEL_NAMES, 1)}
    cheat = False
    for line in typed.lines():
        cheat |= line == "cheat"
        try:
            return read_level(numbered.get(line, line)), cheat
        except InvalidInput:
            print(f"Type a level's number or name: {', '.join(LEVEL_NAMES)}.")
    return None, cheat


def _obey(game: Elude, line: str) -> None:
    if line != "cheat":
        game.step(typed.read_cell(line, game.level, _USAGE))
        if not game.over:
            _show(game)
    elif game.uncovered:
        raise InvalidInput("it is too late to cheat: that works only before the first step")
    else:
        _show_mines(game)


def _show(game: Elude) -> None:
    print(f"\n{game.draw(with_mines=False)}\n{game.chances()}")


def _show_mines(game: Elude) -> None:
    print(f"\nThe mines:\n{game.draw(with_mines=True)}")
