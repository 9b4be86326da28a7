"""What each cell shows, whatever it is drawn with."""

from collections.abc import Sequence
from enum import Enum, auto
from typing import TYPE_CHECKING, Final, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from deminer._io.render import palette
from deminer._kernel.checks import MAX_SOLVER_CELLS, as_cell, show
from deminer._kernel.sides import Cut
from deminer._kernel.types import EXPLODED, FLAG, HIDDEN, Action, Cell
from deminer._kernel.wording import percent
from deminer._solver.analysis import Analysis
from deminer.board import Board
from deminer.errors import InvalidInput
from deminer.position import Position

if TYPE_CHECKING:  # These load only if there is one to draw.
    from typing_extensions import TypeIs

    from deminer._solver.evaluation import Evaluation
    from deminer._solver.explanation import Step
    from deminer._solver.fewest import Plan

Drawable: TypeAlias = "Board | Position | Analysis | Evaluation | Plan"

_MOST_STEPS: Final = 6
_MOST_NUMBERED_CLICKS: Final = 999


class Face(Enum):
    NUMBER = auto()
    COVERED = auto()
    EXPLODED = auto()
    MINE = auto()
    SAFE = auto()
    CHANCE = auto()
    CUT = auto()  # only in a key


class ProofRole(Enum):
    """A cell's part in a proof."""

    NONE = auto()
    SUPPOSED = auto()
    CLUE = auto()
    SETTLED = auto()


class Tile(NamedTuple):
    """`value` is the number of a NUMBER, and the percentage of a CHANCE.

    `steps` are the numbers of the steps in which it plays its `role`, if they are numbered.
    `share_of_best` is a chance to win over the best move's, and None for a chance of a mine.
    `clicks` are those that a plan makes on it, each with its number in the plan, or else 0.
    """

    face: Face
    value: int = 0
    flagged: bool = False
    marked: bool = False
    role: ProofRole = ProofRole.NONE
    steps: tuple[int, ...] = ()
    share_of_best: float | None = None
    doubted: bool = False
    clicks: tuple[tuple[Action, int], ...] = ()

    @property
    def plain(self) -> "Tile":
        """The tile with nothing drawn over it."""
        return Tile(self.face, self.value, self.flagged, share_of_best=self.share_of_best)

    @property
    def actions(self) -> set[Action]:
        return {action for action, _ in self.clicks}

    @property
    def fill(self) -> palette.Colour:
        if self.clicks and self.face is Face.NUMBER:
            return palette.OPENED if "reveal" in self.actions else palette.CHORDED
        if self.share_of_best is not None:
            return palette.win_colour(self.share_of_best)
        return palette.heat(self.value) if self.face is Face.CHANCE else _FILLS[self.face]

    @property
    def ink(self) -> palette.Colour:
        if self.face is Face.NUMBER:
            return palette.NUMBERS[self.value]
        return palette.ink_on(self.fill)


class Scene(NamedTuple):
    """`grid` indexes `tiles`, so that each distinct tile is drawn once."""

    name: str  # as WxH/M
    tiles: list[Tile]
    grid: NDArray[np.intp]
    cut: Cut
    chance_means: str | None  # None unless it is a heat map
    captions: list[str]  # the words of the steps that are marked

    @property
    def shape(self) -> tuple[int, int]:
        rows, cols = self.grid.shape
        return rows, cols

    @property
    def chances(self) -> list[Tile]:
        """The plain tiles of its chances, the best move's first."""
        tiles = {tile.plain for tile in self.tiles if tile.face is Face.CHANCE}
        return sorted(
            tiles, key=lambda tile: (-(tile.share_of_best or 0), tile.value, tile.flagged)
        )


_FILLS = {
    Face.NUMBER: palette.OPEN,
    Face.COVERED: palette.COVERED,
    Face.EXPLODED: palette.BLAST,
    Face.MINE: palette.MINE,
    Face.SAFE: palette.SAFE,
    Face.CUT: palette.PAPER,
}

# A cell's code is its place in this list, which starts with a position's values in order.
_TILES = [
    Tile(Face.EXPLODED),
    Tile(Face.COVERED, flagged=True),
    Tile(Face.COVERED),
    *(Tile(Face.NUMBER, number) for number in range(9)),
    *(
        tile._replace(flagged=flagged)
        for flagged in (False, True)
        for tile in (
            Tile(Face.SAFE),
            *(Tile(Face.CHANCE, n) for n in range(1, 100)),
            Tile(Face.MINE),
        )
    ),
]
_ZERO = _TILES.index(Tile(Face.NUMBER))
_SAFE = _TILES.index(Tile(Face.SAFE))
_MINE = _TILES.index(Tile(Face.MINE))
_FLAGGED_SAFE = _TILES.index(Tile(Face.SAFE, flagged=True))


def size_of(thing: Drawable) -> int:
    """Its number of cells."""
    subject = _subject(thing)
    return subject.level.cells if isinstance(subject, Board) else subject.cells.size


def name_of(thing: Drawable) -> str:
    """As `WxH/M`, or for a fragment `WxH/?` and its cut sides."""
    subject = _subject(thing)
    if isinstance(subject, Board) or subject.mines is not None:
        return str(subject.level)
    height, width = subject.shape
    return f"{width}x{height}/?" + f" cut {','.join(subject.cut)}" * bool(subject.cut)


def compose(
    thing: Drawable, mark: Cell | None, steps: Sequence["Step"] = (), doubtful: Sequence[Cell] = ()
) -> Scene:
    subject, name = _subject(thing), name_of(thing)
    if size_of(thing) > MAX_SOLVER_CELLS:
        raise InvalidInput(f"{name} is past the limit of {MAX_SOLVER_CELLS:,} cells for drawing")
    codes = _codes(thing)
    used = np.bincount(codes.ravel()) > 0
    tiles = [_TILES[code] for code in np.flatnonzero(used)]
    if not isinstance(thing, Board | Position | Analysis) and not _is_plan(thing):
        best = max(round(100 * thing.win_chance), 1)
        tiles = [
            tile._replace(share_of_best=tile.value / best) if tile.face is Face.CHANCE else tile
            for tile in tiles
        ]
    grid = (np.cumsum(used) - 1)[codes]
    cut = subject.cut if isinstance(subject, Position) else ()
    scene = Scene(name, tiles, grid, cut, _chance_means(thing), [])
    if _is_plan(thing):
        _mark_clicks(scene, thing)
    if not isinstance(steps, Sequence) or steps:
        _mark_steps(scene, steps)
    for cell in (as_cell(cell, *scene.shape, "a doubtful cell") for cell in doubtful):
        _retile(scene, cell, tiles[grid[cell]]._replace(doubted=True))
    if mark is not None:
        mark = as_cell(mark, *scene.shape, "mark")
        _retile(scene, mark, tiles[grid[mark]]._replace(marked=True))
    return scene


def _is_plan(thing: object) -> "TypeIs[Plan]":
    if isinstance(thing, Board | Position | Analysis):
        return False
    from deminer._solver.fewest import Plan

    return isinstance(thing, Plan)


def _subject(thing: Drawable) -> Board | Position:
    if isinstance(thing, Board | Position):
        return thing
    if isinstance(thing, Analysis):
        return thing.position
    if _is_plan(thing):
        return thing.board
    from deminer._solver.evaluation import Evaluation

    if isinstance(thing, Evaluation):
        return thing.position
    raise InvalidInput(
        f"only a Board, Position, Analysis, Evaluation or Plan can be drawn, not {show(thing)}"
    )


def _chance_means(thing: Drawable) -> str | None:
    if isinstance(thing, Board | Position) or _is_plan(thing):
        return None
    if not isinstance(thing, Analysis):
        return f"{'estimated ' * (not thing.exact)}chance to win"
    density = "" if thing.density is None else f" at a density of {percent(thing.density)}"
    return f"{'estimated ' * (not thing.exact)}chance of a mine{density}"


def _mark_steps(scene: Scene, steps: Sequence["Step"]) -> None:
    """Mark the last few steps, or a mine count alone: the steps before one cover the board."""
    from deminer._solver.explanation import MINE_COUNT, Step

    if not isinstance(steps, Sequence) or not all(isinstance(step, Step) for step in steps):
        raise InvalidInput(f"steps must be those of a hint or an explanation, not {show(steps)}")
    most = 1 if steps and steps[-1].pattern == MINE_COUNT else _MOST_STEPS
    for number, step in enumerate(steps[-most:], 1):
        label = (number,) if min(len(steps), most) > 1 else ()
        scene.captions.append(f"{number}. " * len(label) + step.text)
        supposed = [cell for cell, _ in step.supposed]
        roles = {
            ProofRole.SUPPOSED: supposed,
            ProofRole.CLUE: step.clues,
            ProofRole.SETTLED: step.cells,
        }
        for role, cells in roles.items():
            for cell in (as_cell(cell, *scene.shape, "a step's cell") for cell in cells):
                tile = scene.tiles[scene.grid[cell]]
                _retile(scene, cell, tile._replace(role=role, steps=tile.steps + label))


def _mark_clicks(scene: Scene, plan: "Plan") -> None:
    clicks: dict[Cell, list[tuple[Action, int]]] = {}
    for number, (action, cell) in enumerate(plan.moves, 1):
        shown = number if plan.clicks <= _MOST_NUMBERED_CLICKS else 0
        clicks.setdefault(cell, []).append((action, shown))
    places: dict[Tile, int] = {}
    for cell, made in clicks.items():
        tile = scene.tiles[scene.grid[cell]]._replace(clicks=tuple(made))
        tile = tile._replace(flagged=tile.face is Face.COVERED)
        scene.grid[cell] = places.setdefault(tile, len(scene.tiles) + len(places))
    scene.tiles.extend(places)


def _retile(scene: Scene, cell: Cell, tile: Tile) -> None:
    """Give a cell a tile of its own. Plain tiles are shared, so they are never changed."""
    old = scene.tiles[scene.grid[cell]]
    if old._replace(clicks=()) == old.plain:
        scene.grid[cell] = len(scene.tiles)
        scene.tiles.append(tile)
    else:
        scene.tiles[scene.grid[cell]] = tile


def _codes(thing: Drawable) -> NDArray[np.intp]:
    if isinstance(thing, Board):
        return np.where(thing.mask, _MINE, thing.numbers.astype(np.intp) + _ZERO)
    if isinstance(thing, Position):
        return thing.cells.astype(np.intp) - EXPLODED
    if _is_plan(thing):  # The board as it is won: the mines stay covered.
        mines = np.where(thing.start.cells == FLAG, FLAG, HIDDEN) - EXPLODED
        return np.where(thing.board.mask, mines, _codes(thing.board))
    cells = thing.position.cells
    if isinstance(thing, Analysis):
        risks = shown = thing.probabilities
    else:
        risks, shown = thing.analysis.probabilities, thing.win_chances
    # Rounding must not make a cell look certain.
    percents = np.clip(np.floor(np.nan_to_num(shown) * 100 + 0.5), 1, 99)
    codes = _SAFE + percents.astype(np.intp)
    codes[risks == 0] = _SAFE
    codes[risks == 1] = _MINE
    codes[cells == FLAG] += _FLAGGED_SAFE - _SAFE
    return np.where((cells < 0) & (cells != EXPLODED), codes, _codes(thing.position))
