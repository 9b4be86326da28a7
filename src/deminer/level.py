"""The size of a board and its number of mines."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from types import MappingProxyType
from typing import Final, TypeAlias

from deminer._kernel.checks import as_int, check_size, show
from deminer.errors import InvalidInput

_WRITTEN_LEVEL: Final = re.compile(r"(\d{1,18})\s*[x×*]\s*(\d{1,18})\s*[/x×]\s*(\d{1,18})")

_LONGEST_REMEMBERED: Final = 64


@dataclass(frozen=True, slots=True)
class Level:
    """A width, a height and a mine count, written `WxH/M`."""

    width: int
    height: int
    mines: int

    def __post_init__(self) -> None:
        for name, low in (("width", 1), ("height", 1), ("mines", 0)):
            object.__setattr__(self, name, as_int(getattr(self, name), name, low))
        check_size(self.height, self.width)
        if self.mines > self.cells:
            raise InvalidInput(
                f"{show(self.mines)} mines do not fit in the {self.cells:,} cells "
                f"of a {self.width}x{self.height} board"
            )

    @classmethod
    def parse(cls, text: "LevelLike") -> "Level":
        """Read a preset's name or `WxH/M`, in any case and spacing. A `Level` passes through."""
        if isinstance(text, Level):
            return text
        if isinstance(text, str):
            read = _read_remembering if len(text) < _LONGEST_REMEMBERED else _read
            if level := read(text):
                return level if cls is Level else cls(level.width, level.height, level.mines)
        raise InvalidInput(
            f"unknown level {show(text)}: give WxH/M, such as 30x16/99, "
            f"or one of {', '.join(LEVELS)}"
        )

    @property
    def cells(self) -> int:
        return self.width * self.height

    @property
    def shape(self) -> tuple[int, int]:
        """`(height, width)`, the shape of this level's arrays."""
        return self.height, self.width

    @property
    def density(self) -> float:
        return self.mines / self.cells

    def __str__(self) -> str:
        return f"{self.width}x{self.height}/{self.mines}"


def _read(text: str) -> Level | None:
    words = text.strip().lower()
    if match := _WRITTEN_LEVEL.fullmatch(words):
        return Level(*map(int, match.groups()))
    return LEVELS.get(re.sub(r"[\s_-]+", "-", words))


# A bot names the same few levels again and again, and a look-up is many times quicker.
_read_remembering: Final = lru_cache(256)(_read)
level_of: Final = lru_cache(1024)(Level)  # for a width, a height and mines that are plain ints


def check_playable(level: Level) -> None:
    if level.mines == level.width * level.height:
        raise InvalidInput(f"{level} is all mines, so no game can be played on it")


LevelLike: TypeAlias = Level | str

LEVELS: Final[Mapping[str, Level]] = MappingProxyType(
    {
        "beginner": Level(9, 9, 10),
        "intermediate": Level(16, 16, 40),
        "expert": Level(30, 16, 99),
        "custom-hard": Level(20, 20, 80),
        "newbie": Level(5, 5, 5),
        "specialist": Level(7, 7, 15),
        "master": Level(9, 9, 33),
    }
)
