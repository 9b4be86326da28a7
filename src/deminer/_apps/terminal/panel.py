"""The figures beside the board."""

from typing import Final

from deminer._apps.terminal import blind
from deminer._kernel.types import Cell
from deminer._kernel.wording import percent
from deminer._services.coach import Chances
from deminer.game import Game

_WIDTH: Final = 15


def panel(game: Game, cursor: Cell, chances: Chances | None, sample: str = "25") -> str:
    """`sample` is a chance as the board writes it."""
    odds = blind.blind_odds(game)
    if odds is None:
        lines = [blind.too_many_flags(game)]
    else:
        lines = [
            _line("Cells", odds.total_cells),
            _line("Density", percent(odds.density)),
            _line("Cells left", odds.remaining_cells),
            _line("Mines left", odds.remaining_mines),
            _line("Blind risk", percent(odds.probability)),
        ]
    lines += ["", f"Cell {cursor}"]
    if chances is not None:
        if game.cells[cursor] < 0:
            lines.append(_line("Risk", percent(chances.of_a_mine[cursor])))
        else:
            lines.append("")
        kind = "risk in %" if chances.exact else "estimated %"
        lines += ["", f"{sample} {kind}", " S safe", " * mine", " ! wrong flag"]
        if chances.unclued.any():
            shared = chances.of_a_mine.flat[chances.unclued.argmax()]
            if 0 < shared < 1:
                lines.append(f" ■ {percent(shared)}")
    return "\n".join(lines)


def _line(name: str, value: object) -> str:
    return f"{name} {value!s:>{max(_WIDTH - len(name), 1)}}"
