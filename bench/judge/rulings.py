"""What the judge finds, and the file that keeps it."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from deminer import Position
from deminer._io.atomic import write_whole
from deminer._kernel.types import Cell, Start

VERSION = 1


@dataclass(frozen=True)
class JudgeSettings:
    level: str = "expert"
    start: Start = "safe"
    seed: int = 0
    width: int = 8  # candidates, with `best`'s own guess
    choosing: int = 131_072  # the most layouts to choose on
    measuring: int = 4096  # the fresh layouts that a change of guess is measured on


@dataclass(frozen=True)
class Contender:
    """A candidate, by the rollouts of `strong` that it had before it was dropped."""

    cell: Cell
    layouts: int
    value: float  # its chance to win
    lead: float  # over the first contender, on the same layouts
    error: float  # the lead's standard error


@dataclass(frozen=True)
class Ruling:
    """One judged guess. The first contender is the guess that was questioned.

    A position that recurs has the same contenders each time, and a gain that is measured afresh.
    """

    position: str  # as `Position.parse` reads it
    number: int  # of the guess in its game, from 1
    log10_layouts: float
    contenders: list[Contender]
    choice: int  # among those
    gain: float  # of the choice, on fresh layouts with `best` playing on; 0 if it is the first
    error: float  # the gain's standard error

    def read_position(self) -> Position:
        return Position.parse(self.position)


@dataclass(frozen=True)
class JudgedGame:
    rulings: list[Ruling]
    seconds: float  # of CPU time


@dataclass(frozen=True)
class JudgedRun:
    settings: JudgeSettings
    signatures: list[str]  # of `strong` and `best`
    games: list[JudgedGame]

    def write(self, path: Path) -> None:
        with write_whole(path) as file:
            file.write(json.dumps({"version": VERSION, **asdict(self)}).encode() + b"\n")

    @classmethod
    def read(cls, path: Path) -> "JudgedRun":
        try:
            stored = json.loads(path.read_bytes())
            if stored["version"] != VERSION:
                raise ValueError(f"its version is {stored['version']!r}, not {VERSION}")
            games = [
                JudgedGame([_ruling(**ruling) for ruling in game["rulings"]], game["seconds"])
                for game in stored["games"]
            ]
            return cls(JudgeSettings(**stored["settings"]), stored["signatures"], games)
        except (ValueError, KeyError, TypeError) as error:
            raise ValueError(f"{path} is not a run that this judge can read: {error}") from error


def _ruling(contenders: list[dict], **fields) -> Ruling:
    listed = [Contender(**each | {"cell": tuple(each["cell"])}) for each in contenders]
    return Ruling(contenders=listed, **fields)
