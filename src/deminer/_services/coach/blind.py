"""The odds of a blind guess, with their working and their advice."""

from typing import Final

from deminer._solver.calculator import Odds
from deminer.level import LEVELS, Level

STANDARD_LEVELS: Final = ("beginner", "intermediate", "expert", "custom-hard")
LEVEL_HEADINGS: Final = ("Level", "Size", "Cells", "Density")

_LOW_RISK: Final = 0.05
_HIGH_RISK: Final = 0.20


def level_rows() -> list[tuple[str, str, str, str]]:
    levels = {name: LEVELS[name] for name in STANDARD_LEVELS}
    return [
        (name, str(level), str(level.cells), _percent(level.mines, level.cells))
        for name, level in levels.items()
    ]


def working(level: Level, flagged: int, revealed: int, result: Odds) -> list[tuple[str, str, str]]:
    """Each figure's name, value and formula. The last is the answer."""
    total, cells, mines = result.total_cells, result.remaining_cells, result.remaining_mines
    share = f"{mines} remaining mines / {cells} remaining cells" if cells else "no cell is left"
    return [
        ("Total cells", str(total), f"{level.width} x {level.height}"),
        ("Remaining cells", str(cells), f"{total} - {flagged} flagged - {revealed} revealed"),
        ("Remaining mines", str(mines), f"{level.mines} - {flagged} flagged"),
        ("Initial density", _percent(level.mines, total), f"{level.mines} mines / {total} cells"),
        ("Chance of a mine", _percent(mines, cells), share),
    ]


def is_finished(result: Odds) -> bool:
    return result.remaining_cells == result.remaining_mines


def advice(result: Odds) -> str:
    """A sentence, or nothing for a middling risk."""
    if is_finished(result):
        return "Every safe cell is open: the board is finished."
    if result.probability < _LOW_RISK:
        return f"Under {_LOW_RISK:.0%}: a guess is reasonable."
    return f"Over {_HIGH_RISK:.0%}: look for logic first." * (result.probability > _HIGH_RISK)


def _percent(part: int, whole: int) -> str:
    """To two decimals, with halves rounded up, which formatting a float would not do.

    Only certainty reads as 0% or 100%.
    """
    hundredths = (20_000 * part + whole) // (2 * whole) if whole else 0
    if 0 < part < whole and hundredths in (0, 10_000):
        return "over 99.99%" if hundredths else "under 0.01%"
    return f"{hundredths // 100}.{hundredths % 100:02}%"
