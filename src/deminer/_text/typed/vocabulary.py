"""What people usually mean by a symbol. This ranks readings: any other symbol is read too."""

import re
import unicodedata
from functools import lru_cache
from math import inf
from typing import Final, NamedTuple

from deminer._text.told import EMPTY, SymbolRole

CLUES: Final = tuple("012345678")
LEVELS: Final = {(8, 8): 10, (9, 9): 10, (16, 16): 40, (16, 30): 99, (30, 16): 99}


class Costs(NamedTuple):
    """The cost of each meaning. A mark is a flag, or any second way to write a covered cell."""

    covered: float
    blank: float
    mark: float
    mine: float


_USUAL: Final = {
    "? ❓ ❔ ?? unknown hidden covered closed unopened": Costs(0, inf, 4, inf),
    "# ## h u ▓ ▒ █ ■ ◼ ◾ ▪ ▣ ▩ ▦ ██ [] 🔲 🔳": Costs(0, 3.5, 2, 2),
    "⬛ 🟦 🟩 🟫 🟪 🟧 🟨": Costs(0.5, 1.5, 4, 3),
    ". .. · • ∙ ⋅ _ __ - -- ~ / ░ □ ◻ ◽ ▫ ▢ ☐ ⬜ e": Costs(0.5, 0.5, 6, inf),
    "o ○ ◯": Costs(0.5, 1, 5, 3),
    "none null nil nan na n/a #n/a undefined": Costs(0, 2, 6, inf),
    "x xx × ✕ ✖ ❌": Costs(0.5, 6, 0.5, 1),
    "* ** ✱ ✹ ★ ●": Costs(1, 7, 0, 0),
    "f p ! ⚑ ⚐ 🚩 🏴 🏳 🏁 ⛳ ▶ ► flag flagged": Costs(5, inf, 0, 2),
    "m 💣 💥 ☠ 💀 mine bomb": Costs(4, inf, 0, 0),
    "b": Costs(2, 1, 1, 0.5),
    "@": Costs(1, 5, 1, 0.5),
    "-1": Costs(0, 2, 1, 0),
    "-2 11": Costs(1, 3, 0, 2),
    "9": Costs(0.5, 3, 1, 0),
    "10": Costs(0, 3, 1, 1),
    "0": Costs(5, 0, inf, inf),
    "true": Costs(inf, inf, inf, 0),
    "false blank empty safe open": Costs(inf, 0, inf, inf),
}
_COSTS: Final = {symbol: costs for group, costs in _USUAL.items() for symbol in group.split()}
_COSTS[EMPTY] = _COSTS["."]
_OTHER: Final = Costs(1.5, 2, 2, 3)
_OTHER_NUMBER: Final = Costs(3, 4, 3, 3)

_C, _B, _F, _M, _X = (
    SymbolRole.COVERED,
    SymbolRole.BLANK,
    SymbolRole.FLAG,
    SymbolRole.MINE,
    SymbolRole.EXPLODED,
)
OWN: Final = {"?": _C, "F": _F, "f": _F}
ARRAY: Final = {"-1": _C, "-2": _F, "-3": _X}
# The lists that Metasweeper copies. After a loss, 14 is a wrong flag and 16 a mine that it shows.
METASWEEPER: Final = {"10": _C, "11": _F, "14": _F, "15": _X, "16": _C}
OWN_WITH_DOTS: Final = {**OWN, ".": _B}

_WHOLE_NUMBER: Final = re.compile(r"\+?(-?(?:0|[1-9][0-9]{0,2}))(?:\.0*+)?(?:[eE]\+?0++)?")
_WRAPPED: Final = re.compile(r"\*\*(.+)\*\*|[\[(](.+)[\])]|\\(.)")


def costs_of(symbol: str) -> Costs:
    return _COSTS.get(symbol.lower()) or (_OTHER_NUMBER if is_number(symbol) else _OTHER)


def is_number(symbol: str) -> bool:
    return symbol.lstrip("-").isdigit()


def is_cell_word(word: str) -> bool:
    return word.lower() in _COSTS


@lru_cache(maxsize=1024)
def as_symbol(written: str) -> str | None:
    """The symbol in what stands between two separators, or None if that is no one cell."""
    symbol = written.strip().strip("\"'`").strip()
    if wrapped := _WRAPPED.fullmatch(symbol):
        symbol = wrapped[wrapped.lastindex or 0].strip()
    if len(symbol) == 1:
        digit = unicodedata.digit(symbol, None)
        return symbol if digit is None else str(digit)
    if number := _WHOLE_NUMBER.fullmatch(symbol):
        return str(int(number[1]))
    return symbol if symbol == EMPTY or is_cell_word(symbol) else None
