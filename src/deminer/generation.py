"""Random boards that depend on their arguments alone."""

import sys
from dataclasses import dataclass, replace
from typing import Any, Final, Literal, TypeAlias, get_args

import numpy as np

from deminer import _backend
from deminer._checks import MAX_SOLVER_CELLS, as_cell, as_choice, as_int, as_seed, check_size, show
from deminer._driver import as_threads, fill_on_threads
from deminer._types import Cell, Logic, Mask, Start
from deminer.board import Board
from deminer.errors import InvalidInput
from deminer.level import Level, LevelLike

Method: TypeAlias = Literal["auto", "uniform", "repair"]

MAX_INDEX: Final = 2**64 - 1

# How far from the first click each rule keeps the mines.
REACH: Final[dict[Start, int]] = {"safe": 0, "opening": 1, "any": -1}

_CELLS_PER_PART: Final = 1 << 22


@dataclass(frozen=True, slots=True)
class Recipe:
    """The checked arguments of `generate`: all that a board depends on, but for its index."""

    level: Level
    first_click: Cell
    start: Start
    no_guess: bool
    seed: int
    method: Method
    logic: Logic
    bbbv: tuple[int, int] | None

    @classmethod
    def of(
        cls,
        level: LevelLike,
        first_click: Cell | None = None,
        *,
        start: Start | None = None,
        no_guess: bool = False,
        seed: int | None = None,
        method: Method = "auto",
        logic: Logic = "full",
        bbbv: tuple[int, int] | None = None,
    ) -> "Recipe":
        """Check the arguments, and draw a seed if there is none.

        With no `first_click` the centre stands in, but a game may yet start elsewhere. So the
        mines need only fit around some click, until a board is asked for.
        """
        level = Level.parse(level)
        if not isinstance(no_guess, bool | np.bool_):
            raise InvalidInput(f"no_guess must be True or False, not {show(no_guess)}")
        if start is None:
            start = "opening" if no_guess else "safe"
        recipe = cls(
            level,
            (level.height // 2, level.width // 2),
            as_choice(start, "start", get_args(Start)),
            bool(no_guess),
            as_seed(seed),
            as_choice(method, "method", get_args(Method)),
            as_choice(logic, "logic", get_args(Logic)),
            None if bbbv is None else _as_range(bbbv),
        )
        recipe._check_no_guess_options()
        if first_click is not None:
            return recipe.at(first_click)
        recipe._check_fit((0, 0))  # A corner leaves the most room.
        return recipe

    def at(self, first_click: Cell) -> "Recipe":
        """The same recipe for another first click."""
        cell = as_cell(first_click, *self.level.shape, "first_click")
        self._check_fit(cell)
        return replace(self, first_click=cell)

    def fill(self, out: Mask, index: int) -> None:
        """Write boards `index`, `index + 1`, ... into a C-contiguous stack, on this thread."""
        self._check_fit(self.first_click)
        if out.dtype != np.bool_ or out.shape[1:] != self.level.shape:
            raise InvalidInput(f"{out.dtype} of shape {out.shape} cannot hold {self.level} boards")
        index = as_index(index, len(out))
        if self.no_guess or self.bbbv:
            raise NotImplementedError("no-guess boards and the 3BV filter")
        _backend.generate.fill(
            out, self.level.mines, self.first_click, REACH[self.start], self.seed, index
        )

    def board(self, index: int = 0) -> Board:
        masks = np.empty((1, *self.level.shape), np.bool_)
        self.fill(masks, index)
        return Board(masks[0], None if self.start == "any" else self.first_click)

    def masks(self, count: int, index: int = 0, threads: int | None = None) -> Mask:
        """Boards `index` to `index + count - 1` as a stack, made on threads."""
        self._check_fit(self.first_click)
        count = as_int(count, "count", 0, sys.maxsize // self.level.cells)
        index = as_index(index, count)
        threads = as_threads(threads)
        if count * self.level.cells < _CELLS_PER_PART:
            threads = 1  # Starting threads would take longer than the work.
        out = np.empty((count, *self.level.shape), np.bool_)
        fill_on_threads(
            lambda part: self.fill(out[part.start : part.stop], index + part.start),
            count,
            threads,
            _CELLS_PER_PART // self.level.cells,
        )
        return out

    def _check_no_guess_options(self) -> None:
        if self.no_guess:
            check_size(*self.level.shape, MAX_SOLVER_CELLS)
            if self.start != "opening":
                raise InvalidInput(f"a no-guess board starts with an opening, not {self.start!r}")
        elif self.method != "auto":
            raise InvalidInput(f"method {self.method!r} is for no-guess boards only")
        elif self.logic != "full":
            raise InvalidInput(f"logic {self.logic!r} is for no-guess boards only")

    def _check_fit(self, click: Cell) -> None:
        level, reach = self.level, REACH[self.start]
        if reach < 0:
            return
        rows = min(click[0] + reach + 1, level.height) - max(click[0] - reach, 0)
        cols = min(click[1] + reach + 1, level.width) - max(click[1] - reach, 0)
        room = level.cells - rows * cols
        if level.mines > room:
            spared = f"the opening at {click}" if reach else "the first click"
            cells = "1 cell lies" if room == 1 else f"{room:,} cells lie"
            raise InvalidInput(f"the mines of {level} do not fit: only {cells} outside {spared}")


def generate(
    level: LevelLike,
    first_click: Cell | None = None,
    *,
    start: Start | None = None,
    no_guess: bool = False,
    seed: int | None = None,
    index: int = 0,
    method: Method = "auto",
    logic: Logic = "full",
    bbbv: tuple[int, int] | None = None,
) -> Board:
    """A random board: the same for the same arguments, on every machine and in every release.

    `start` keeps the mines off `first_click` (the centre by default) if "safe", off its
    neighbours too if "opening", and off nothing if "any". A seed has 2^64 boards, by `index`.

    With `no_guess`, reasoning no harder than `logic` clears the board from `first_click`, and
    `method` says how such a board is found. `bbbv` is an inclusive range for the board's 3BV.
    """
    recipe = Recipe.of(
        level,
        first_click,
        start=start,
        no_guess=no_guess,
        seed=seed,
        method=method,
        logic=logic,
        bbbv=bbbv,
    )
    return recipe.board(index)


def generate_many(
    level: LevelLike,
    count: int,
    first_click: Cell | None = None,
    *,
    threads: int | None = None,
    start: Start | None = None,
    no_guess: bool = False,
    seed: int | None = None,
    index: int = 0,
    method: Method = "auto",
    logic: Logic = "full",
    bbbv: tuple[int, int] | None = None,
) -> Mask:
    """A `(count, height, width)` stack whose row `k` is `generate(..., index=index + k).mask`."""
    recipe = Recipe.of(
        level,
        first_click,
        start=start,
        no_guess=no_guess,
        seed=seed,
        method=method,
        logic=logic,
        bbbv=bbbv,
    )
    return recipe.masks(count, index, threads)


def as_index(index: object, count: int = 1) -> int:
    """The index of the first of `count` boards, all of which must have one."""
    return as_int(index, "index", 0, MAX_INDEX - max(count - 1, 0))


def _as_range(bbbv: Any) -> tuple[int, int]:
    try:
        low, high = bbbv
    except (TypeError, ValueError):
        raise InvalidInput(f"bbbv must be a (low, high) pair, not {show(bbbv)}") from None
    low = as_int(low, "the low end of bbbv")
    return low, as_int(high, "the high end of bbbv", low)
