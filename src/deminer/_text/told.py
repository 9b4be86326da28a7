"""What the caller of a reader says of a text, beside what the text says of itself."""

import re
from collections.abc import Mapping
from enum import Enum
from typing import Final, Literal, NamedTuple, TypeAlias

import numpy as np

from deminer._kernel.checks import as_choice, as_int, show
from deminer._kernel.sides import Cut, CutLike, as_cut
from deminer._kernel.types import Mask
from deminer._text.alphabets import Alphabet
from deminer._text.lines import Text
from deminer.errors import InvalidInput

Kind: TypeAlias = Literal["board", "position"]
MinesLike: TypeAlias = int | Literal["unknown"] | None
SymbolsLike: TypeAlias = str | Mapping[str, str] | None

EMPTY: Final = ""  # the symbol of a cell in which nothing, or only a space, is written


class SymbolRole(Enum):
    """What a symbol other than a clue stands for."""

    COVERED = "covered"
    BLANK = "blank"
    FLAG = "flag"
    MINE = "mine"
    EXPLODED = "exploded"


_KINDS: Final[tuple[Kind, ...]] = ("board", "position")
_ROLES: Final = {role.value: role for role in SymbolRole} | {
    "hidden": SymbolRole.COVERED,
    "unknown": SymbolRole.COVERED,
    "zero": SymbolRole.BLANK,
    "0": SymbolRole.BLANK,
    "flagged": SymbolRole.FLAG,
}
_ENTRY: Final = re.compile(r"\s*+(\S*?) ?= ?(\w++)(?:[,;]|\s|$)\s*+")


class Told(NamedTuple):
    """The options of a reader, checked. None always means that the caller did not say."""

    kind: Kind | None = None
    mines: int | None = None
    mines_left: int | None = None
    is_fragment: bool = False  # the total is unknown, whatever the text says
    cut: Cut | None = None
    symbols: Mapping[str, SymbolRole] = {}
    alphabets: tuple[Alphabet, ...] = ()  # those of the format that was named

    def accepts_board(self, mask: Mask) -> bool:
        """Whether the caller asks neither for a position, nor for another total."""
        is_for_position = self.kind == "position" or self.is_fragment
        return not is_for_position and self.mines in (None, np.count_nonzero(mask))


def as_told(
    kind: str | None = None,
    mines: int | str | None = None,
    mines_left: int | None = None,
    cut: CutLike = None,
    symbols: SymbolsLike = None,
) -> Told:
    sides = None if cut is None else as_cut(cut)
    is_unknown = isinstance(mines, str) and mines == "unknown"
    if sides and not is_unknown and (mines is not None or mines_left is not None):
        raise InvalidInput(
            "a position with a cut side has no total, since some of the mines are out of sight: "
            "give the cut or the mines, not both"
        )
    return Told(
        None if kind is None else as_choice(kind, "kind", _KINDS),
        None if mines is None or is_unknown else as_int(mines, "mines"),
        mines_left,
        is_unknown or bool(sides),
        sides,
        {} if symbols is None else _as_symbols(symbols),
    )


def spell_symbols(roles: Mapping[str, SymbolRole]) -> str:
    """The roles as `symbols` takes them."""
    return " ".join(f"{symbol or 'empty'}={role.value}" for symbol, role in roles.items())


def _as_symbols(symbols: object) -> dict[str, SymbolRole]:
    if isinstance(symbols, Mapping):
        entries = [(str(symbol), str(role)) for symbol, role in symbols.items()]
    elif isinstance(symbols, str):
        entries = _split_entries(symbols)
    else:
        raise _malformed(symbols)
    roles: dict[str, SymbolRole] = {}
    for written, name in entries:
        symbol = EMPTY if written in ("empty", "space") else Text(written).whole.strip()
        if (role := _ROLES.get(name.lower())) is None:
            names = ", ".join(role.value for role in SymbolRole)
            raise InvalidInput(f"a symbol means one of {names}, not {show(name)}")
        if roles.setdefault(symbol, role) is not role:
            raise InvalidInput(f"symbols gives {show(written)} two meanings")
    return roles


def _split_entries(symbols: str) -> list[tuple[str, str]]:
    entries, end = [], 0
    while end < len(symbols):
        if (entry := _ENTRY.match(symbols, end)) is None:
            raise _malformed(symbols)
        entries.append((entry[1], entry[2]))
        end = entry.end()
    return entries


def _malformed(symbols: object) -> InvalidInput:
    return InvalidInput(f'symbols are given as "#=covered .=blank x=flag", not {show(symbols)}')
