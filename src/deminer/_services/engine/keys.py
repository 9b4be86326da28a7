"""Reads the keys of a request, and holds them to limits."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from deminer._kernel.checks import MAX_SOLVER_CELLS, show
from deminer.board import Board
from deminer.errors import InvalidInput
from deminer.position import Position


@dataclass(frozen=True, slots=True, kw_only=True)
class Limits:
    """The most that one request may ask for. A server that strangers reach will want less."""

    request_bytes: int = 1 << 24
    cells: int = MAX_SOLVER_CELLS  # in a position, or in all the boards that are generated
    boards: int = 10_000
    budget: float = 100
    effort: float = 100


class Keys:
    """A key that is null counts as left out. It remembers which keys nobody asked for."""

    def __init__(self, values: Mapping[str, Any], limits: Limits) -> None:
        self._values, self.limits = values, limits
        self._read = {"id", "type"}

    @property
    def ignored(self) -> list[str]:
        return [key for key in self._values if key not in self._read]

    def get(self, key: str, default: Any = None) -> Any:
        self._read.add(key)
        value = self._values.get(key)
        return default if value is None else value

    def flag(self, key: str) -> bool:
        if not isinstance(value := self.get(key, False), bool):
            raise InvalidInput(f"{key} must be true or false, not {show(value)}")
        return value

    def multiple(self, key: str, most: float) -> float:
        """A multiple of the default work."""
        value = self.get(key, min(most, 1))
        if type(value) not in (int, float) or not 0 < value <= most:
            raise InvalidInput(f"{key} must be above 0 and at most {most:g}, not {show(value)}")
        return float(value)

    def position(self) -> Position:
        cells = self.cells()
        if "mines" not in self._values:
            raise InvalidInput("the request lacks mines: the board's total, or null if unknown")
        return Position(cells, self.get("mines"), self.get("cut"))

    def board(self) -> Board:
        """From its text, or from rows with 1 for a mine."""
        if not isinstance(text := self.get("board"), str):
            return Board(self.cells("board"))
        board = Board.parse(text)
        self.check_size(board.level.cells)
        return board

    def cells(self, key: str = "cells") -> NDArray[Any]:
        rows = self.get(key)
        if not isinstance(rows, list) or set(map(type, rows)) != {list}:
            raise InvalidInput(f"{key} must be a list of rows of numbers, not {show(rows)}")
        if len(set(map(len, rows))) > 1:
            raise InvalidInput(f"{key} must be a grid whose rows are equally long")
        self.check_size(len(rows) * len(rows[0]))
        values = list(chain.from_iterable(rows))
        # NumPy would read true as 1, and make every cell as long as the longest string.
        if not set(map(type, values)) <= {int, float}:
            wrong = next(value for value in values if type(value) not in (int, float))
            raise InvalidInput(f"{key} must hold numbers, not {show(wrong)}")
        return np.array(values).reshape(len(rows), len(rows[0]))

    def check_size(self, cells: int) -> None:
        if cells > self.limits.cells:
            raise InvalidInput(
                f"{cells:,} cells are past the limit of {self.limits.cells:,} for a request"
            )


def as_id(name: object) -> object:
    if isinstance(name, list | dict) or (isinstance(name, float) and not math.isfinite(name)):
        raise InvalidInput(f"id must be a number or a string, not {show(name)}")
    return name
