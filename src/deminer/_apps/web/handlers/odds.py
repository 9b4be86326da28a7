"""The Odds page: the figures of `deminer odds`, or what is wrong with each field."""

import re
from typing import Any, Final

from deminer._kernel.checks import MAX_BOARD_CELLS
from deminer._services.coach import blind
from deminer._services.engine.keys import Keys
from deminer._solver.calculator import odds
from deminer.level import Level

_WHOLE_NUMBER: Final = re.compile(r"[-+]?(?:\d{1,18}|\d{1,3}(?:,\d{3}){1,5})")


def figures(request: Keys) -> dict[str, Any]:
    """The fields come as they were typed."""
    faults: dict[str, str] = {}

    def field(name: str, low: int, high: int | None, what: str, blank: str = "") -> int | None:
        text = str(request.get(name, "")).strip() or blank
        if not _WHOLE_NUMBER.fullmatch(text):
            faults[name] = "Give a whole number."
        elif (value := int(text.replace(",", ""))) < low:
            faults[name] = f"Give {low} or more."
        elif high is not None and value > high:
            faults[name] = f"At most {high:,}: {what}."
        else:
            return value
        return None

    too_large = f"a board may have {MAX_BOARD_CELLS:,} cells"
    width = field("width", 1, MAX_BOARD_CELLS, too_large)
    height = field("height", 1, MAX_BOARD_CELLS // (width or 1), too_large)
    cells = width and height and width * height
    mines = field("mines", 0, cells, "the board has no more cells")
    safe = None if cells is None or mines is None else cells - mines
    flagged = field("flagged", 0, mines, "there are no more mines", "0")
    revealed = field("revealed", 0, safe, "there are no more safe cells", "0")
    found = {"faults": faults, "levels": blind.level_rows()}
    if width is None or height is None or mines is None or flagged is None or revealed is None:
        return found
    result = odds(level := Level(width, height, mines), flagged, revealed)
    return found | {
        "working": blind.working(level, flagged, revealed, result),
        "probability": result.probability,
        "advice": blind.advice(result),
    }
