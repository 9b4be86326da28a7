"""Random boards that depend on their arguments alone."""

import datetime
import sys
from concurrent.futures import Executor
from dataclasses import dataclass, fields, replace
from functools import partial
from operator import attrgetter
from typing import Any, Final, Literal, TypeAlias, get_args

import numpy as np
from numpy.typing import ArrayLike

from deminer._boards.efficiency import Efficiency, as_efficiency, find_board
from deminer._boards.metrics import as_mask_and_click
from deminer._kernel import backend
from deminer._kernel.checks import (
    MAX_SOLVER_CELLS,
    as_bool,
    as_cell,
    as_choice,
    as_int,
    as_seed,
    check_size,
    show,
)
from deminer._kernel.cluster import Progress, WorkerPool
from deminer._kernel.difficulty import DEMANDS, LOGIC_NEEDED, Difficulty
from deminer._kernel.types import Cell, Logic, Mask, Start
from deminer.board import Board, trusted_board
from deminer.errors import GenerationFailed, InvalidInput
from deminer.level import Level, LevelLike

Method: TypeAlias = Literal["auto", "uniform", "repair"]

MAX_INDEX: Final = 2**64 - 1

# How far from the first click each rule keeps the mines.
RADIUS: Final[dict[Start, int]] = {"safe": 0, "opening": 1, "any": -1}

DAILY_SEED: Final = int.from_bytes(b"daily")

_STARTS: Final = get_args(Start)
_METHODS: Final = get_args(Method)
_LOGICS: Final = get_args(Logic)
_DIFFICULTIES: Final = get_args(Difficulty)

_CELLS_PER_PART: Final = 1 << 22
_FILTERED_CELLS_PER_PART: Final = 1 << 14

# When a search gives up. Raising these changes no board: it only turns errors into boards.
_MOST_CELLS_DRAWN: Final = 2**31 if backend.BACKEND == "native" else 2**23
_MOST_CELLS_SOLVED: Final = 2**26 if backend.BACKEND == "native" else 2**19
_LEAST_CELLS_SOLVED_FOR_EVIL: Final = 2**21
_OVERHEAD: Final = 64  # What an attempt costs on any board, in cells.


# Only `of` and `at` change one, as they make it. A frozen one costs more to make than its board.
@dataclass(slots=True)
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
    difficulty: Difficulty | None
    efficiency: Efficiency | None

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
        difficulty: Difficulty | None = None,
        efficiency: Efficiency | None = None,
    ) -> "Recipe":
        """Check the arguments, and draw a seed if there is none.

        With no `first_click` the centre stands in, but a game may yet start elsewhere. So the
        mines need only fit around some click, until a board is asked for.
        """
        level = Level.parse(level)
        no_guess = as_bool(no_guess, "no_guess")
        if start is None:
            start = "opening" if no_guess else "safe"
        recipe = cls(
            level,
            (level.height // 2, level.width // 2),
            as_choice(start, "start", _STARTS),
            no_guess,
            as_seed(seed),
            as_choice(method, "method", _METHODS),
            as_choice(logic, "logic", _LOGICS),
            None if bbbv is None else _as_range(bbbv),
            None if difficulty is None else as_choice(difficulty, "difficulty", _DIFFICULTIES),
            None if efficiency is None else as_efficiency(efficiency),
        )
        if recipe.efficiency:
            check_size(*level.shape, MAX_SOLVER_CELLS)
        recipe._check_no_guess_options()
        if recipe.bbbv:
            recipe._check_range(recipe.bbbv[0])
        if first_click is None:
            recipe._check_fit((0, 0))  # A corner leaves the most room.
        else:
            recipe._start_at(first_click)
        return recipe

    def at(self, first_click: Cell) -> "Recipe":
        """The same recipe for another first click."""
        recipe = Recipe(*_fields_of(self))
        recipe._start_at(first_click)
        return recipe

    def __reduce__(self) -> tuple[object, ...]:
        return Recipe, _fields_of(self)

    @property
    def is_sifted(self) -> bool:
        """Whether a board must pass a test, so that the first draw may not do."""
        return self.no_guess or self.bbbv is not None or self.efficiency is not None

    def fill(self, out: Mask, index: int) -> None:
        """Write boards `index`, `index + 1`, ... into a C-contiguous stack, on this thread."""
        self._check_fit(self.first_click)
        if out.dtype != np.bool_ or out.shape[1:] != self.level.shape:
            raise InvalidInput(f"{out.dtype} of shape {out.shape} cannot hold {self.level} boards")
        index = as_index(index, len(out))
        if self.efficiency:
            self._fill_by_efficiency(out, index, self.efficiency)
            return
        deal = self.level.mines, self.first_click, RADIUS[self.start], self.seed, index
        if not self.is_sifted:
            backend.generate.fill(out, *deal)
            return
        cells = self.level.cells
        most_attempts = max(_MOST_CELLS_DRAWN // (cells + _OVERHEAD), 16)
        most_solves = max(_MOST_CELLS_SOLVED // (cells + _OVERHEAD), min(cells // 4, 4096))
        draws = {"uniform": most_attempts, "repair": 0, "auto": _auto_draws(cells)}
        if self.difficulty == "evil":  # Random boards are too seldom evil, so repair at once.
            draws["auto"] = 0
            most_solves = max(most_solves, _LEAST_CELLS_SOLVED_FOR_EVIL // (cells + _OVERHEAD))
        logic = LOGIC_NEEDED[self.difficulty] if self.difficulty else self.logic
        failure = backend.generate.sift(
            out,
            *deal,
            bbbv=self.bbbv and (self.bbbv[0], min(self.bbbv[1], cells)),
            logic=logic if self.no_guess else None,
            demand=DEMANDS.get(self.difficulty) if self.difficulty else None,
            repair_from=draws[self.method],
            most_attempts=most_attempts,
            most_solves=most_solves,
        )
        if failure:
            row, attempts, in_range = failure
            raise GenerationFailed(self._explain_failure(index + row, attempts, in_range))

    def board(self, index: int = 0) -> Board:
        level, click = self.level, self.first_click
        if self.is_sifted:
            masks = np.empty((1, *level.shape), np.bool_)
            self.fill(masks, index)
            mask = masks.tobytes()
        else:
            self._check_fit(click)
            radius, index = RADIUS[self.start], as_int(index, "index", 0, MAX_INDEX)
            mask = backend.generate.draw_one(
                level.height, level.width, level.mines, click, radius, self.seed, index
            )
        return trusted_board(mask, level, None if self.start == "any" else click)

    def masks(
        self,
        count: int,
        index: int = 0,
        threads: int | None = None,
        progress: Progress | None = None,
        executor: Executor | Any | None = None,
    ) -> Mask:
        """Boards `index` to `index + count - 1` as a stack."""
        self._check_fit(self.first_click)
        count = as_int(count, "count", 0, sys.maxsize // self.level.cells)
        index = as_index(index, count)
        workers = WorkerPool.of(threads, executor, progress)
        if self.efficiency:
            most = 1
        elif self.is_sifted:
            most = _FILTERED_CELLS_PER_PART // self.level.cells
        else:
            most = _CELLS_PER_PART // self.level.cells
            if count <= most:  # One part is done before threads start.
                workers = workers.without_threads()
        out = np.empty((count, *self.level.shape), np.bool_)
        workers.fill(partial(self._fill_part, index), (), (out,), most)
        return out

    def _fill_part(self, index: int, first: int, out: Mask) -> None:
        self.fill(out, index + first)

    def _fill_by_efficiency(self, out: Mask, index: int, efficiency: Efficiency) -> None:
        def draw(seed: int, first: int, count: int) -> Mask:
            masks = np.empty((count, *self.level.shape), np.bool_)
            replace(self, seed=seed, bbbv=None, efficiency=None).fill(masks, first)
            return masks

        per_cell = 2000 if self.difficulty else 200 if self.no_guess else 1
        work = per_cell * (self.level.cells + _OVERHEAD)  # to draw one, as the search counts it
        click = None if self.start == "any" else self.first_click
        for k in range(len(out)):
            out[k] = find_board(draw, work, self.seed, index + k, click, efficiency, self.bbbv)

    def _explain_failure(self, index: int, attempts: int, in_range: int) -> str:
        wanted = f"no-guess board of {self.level}" if self.no_guess else f"board of {self.level}"
        if self.difficulty:
            wanted = f"{self.difficulty} {wanted}"
        if self.bbbv:
            wanted += f" with a 3BV of {self.bbbv[0]} to {show(self.bbbv[1])}"
        tried = f"seed {self.seed}, index {index}"
        changes = ["a wider bbbv range"] if self.bbbv else []
        if self.bbbv and self.no_guess and self.method != "uniform":
            changes.append("method 'uniform', which reaches rarer ranges")
        if self.no_guess:
            tried += f", first click {self.first_click}, method {self.method}, logic {self.logic}"
        if self.no_guess and (in_range or not self.bbbv or self.method != "uniform"):
            if self.difficulty in DEMANDS:
                changes += ["an easier difficulty", "a larger board", "another number of mines"]
            else:
                changes.append("fewer mines")
            if self.logic != "full" and not self.difficulty:
                changes.append("logic 'full'")
            if self.method == "uniform":
                changes.append("method 'repair'")
        if backend.BACKEND == "python":
            changes.append("the compiled core, which searches longer")
        return f"found no {wanted} in {attempts:,} attempts ({tried}): try {', or '.join(changes)}"

    def _start_at(self, first_click: Cell) -> None:
        self.first_click = as_cell(first_click, self.level.height, self.level.width, "first_click")
        self._check_fit(self.first_click)

    def _check_range(self, least: int) -> None:
        safe = self.level.cells - self.level.mines
        if least > safe:
            raise GenerationFailed(
                f"no board of {self.level} has a 3BV of {show(least)} or more, as it has "
                f"only {safe:,} safe cells: lower the bbbv range"
            )

    def _check_no_guess_options(self) -> None:
        if self.no_guess:
            check_size(*self.level.shape, MAX_SOLVER_CELLS)
            if self.start != "opening":
                raise InvalidInput(f"a no-guess board starts with an opening, not {self.start!r}")
            needed = LOGIC_NEEDED[self.difficulty or "easy"]
            if _LOGICS.index(self.logic) < _LOGICS.index(needed):
                raise InvalidInput(
                    f"difficulty {self.difficulty!r} needs logic {needed!r}, not {self.logic!r}"
                )
        elif self.difficulty:
            raise InvalidInput(f"difficulty {self.difficulty!r} is for no-guess boards only")
        elif self.method != "auto":
            raise InvalidInput(f"method {self.method!r} is for no-guess boards only")
        elif self.logic != "full":
            raise InvalidInput(f"logic {self.logic!r} is for no-guess boards only")

    def _check_fit(self, click: Cell) -> None:
        level = self.level
        if level.mines + 9 <= level.width * level.height or self.start == "any":
            return
        radius = RADIUS[self.start]
        rows = min(click[0] + radius + 1, level.height) - max(click[0] - radius, 0)
        cols = min(click[1] + radius + 1, level.width) - max(click[1] - radius, 0)
        room = level.cells - rows * cols
        if level.mines > room:
            spared = f"the opening at {click}" if radius else "the first click"
            cells = "1 cell lies" if room == 1 else f"{room:,} cells lie"
            raise InvalidInput(f"the mines of {level} do not fit: only {cells} outside {spared}")


_fields_of: Final = attrgetter(*(field.name for field in fields(Recipe)))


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
    difficulty: Difficulty | None = None,
    efficiency: Efficiency | None = None,
) -> Board:
    """A random board: the same for the same arguments, on every machine and in every release.

    `start` keeps the mines off `first_click` (the centre by default) if "safe", off its
    neighbours too if "opening", and off nothing if "any". A seed has 2^64 boards, by `index`.

    With `no_guess`, reasoning no harder than `logic` clears the board from `first_click`, and
    `method` says how such a board is found. `difficulty` is the one that `grade` must give it.
    `bbbv` is an inclusive range for the board's 3BV, and `efficiency` for that 3BV over the
    fewest clicks from `first_click`. Its high end may be None.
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
        difficulty=difficulty,
        efficiency=efficiency,
    )
    return recipe.board(index)


def generate_many(
    level: LevelLike,
    count: int,
    first_click: Cell | None = None,
    *,
    threads: int | None = None,
    executor: Executor | Any | None = None,
    progress: Progress | None = None,
    start: Start | None = None,
    no_guess: bool = False,
    seed: int | None = None,
    index: int = 0,
    method: Method = "auto",
    logic: Logic = "full",
    bbbv: tuple[int, int] | None = None,
    difficulty: Difficulty | None = None,
    efficiency: Efficiency | None = None,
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
        difficulty=difficulty,
        efficiency=efficiency,
    )
    return recipe.masks(count, index, threads, progress, executor)


def daily(level: LevelLike = "expert", day: datetime.date | None = None) -> Board:
    """The no-guess board of a level and a day, which is today in UTC by default."""
    return generate(level, no_guess=True, seed=DAILY_SEED, index=as_day(day).toordinal())


def is_no_guess(
    board: Board | ArrayLike, first_click: Cell | None = None, *, logic: Logic = "full"
) -> bool:
    """Whether reasoning no harder than `logic` proves every safe cell safe in turn.

    `first_click` defaults to the board's own, and else to the centre. On a mine it gives False.
    """
    mask, click = as_mask_and_click(board, first_click)
    logic = as_choice(logic, "logic", _LOGICS)
    return not mask[click] and backend.generate.is_no_guess(mask, click, logic)


def as_day(day: object) -> datetime.date:
    """The date in UTC: today for None."""
    if day is None:
        day = datetime.datetime.now(datetime.UTC)
    if isinstance(day, datetime.datetime):
        if day.utcoffset() is None:
            raise InvalidInput(f"{day} has no time zone, so its day in UTC is unknown: give a date")
        return day.astimezone(datetime.UTC).date()
    if not isinstance(day, datetime.date):
        raise InvalidInput(f"day must be a datetime.date, not {show(day)}")
    return day


def as_index(index: object, count: int = 1) -> int:
    """The index of the first of `count` boards, all of which must have one."""
    return as_int(index, "index", 0, MAX_INDEX - max(count - 1, 0))


def _auto_draws(cells: int) -> int:
    """How many boards "auto" draws before it repairs. Frozen, since boards depend on it."""
    return min(max(2**19 // cells, 8), 1024)


def _as_range(bbbv: Any) -> tuple[int, int]:
    try:
        low, high = bbbv
    except (TypeError, ValueError):
        raise InvalidInput(f"bbbv must be a (low, high) pair, not {show(bbbv)}") from None
    low = as_int(low, "the low end of bbbv")
    return low, as_int(high, "the high end of bbbv", low)
