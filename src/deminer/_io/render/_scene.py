"""What each cell shows, whatever it is drawn with."""

from collections.abc import Sequence
from enum import Enum, auto
from typing import Final, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from deminer._io.render import palette
from deminer._kernel.checks import MAX_SOLVER_CELLS, as_cell, show
from deminer._kernel.sides import Cut
from deminer._kernel.types import EXPLODED, FLAG, Cell
from deminer._kernel.wording import percent
from deminer._solver.analysis import Analysis
from deminer._solver.evaluation import Evaluation
from deminer._solver.explanation import MINE_COUNT, Step
from deminer.board import Board
from deminer.errors import InvalidInput
from deminer.position import Position

Drawable: TypeAlias = Board | Position | Analysis | Evaluation

_MOST_STEPS: Final = 6


class Face(Enum):
    NUMBER = auto()
    COVERED = auto()
    EXPLODED = auto()
    MINE = auto()
    SAFE = auto()
    CHANCE = auto()
    CUT = auto()  # only in a key


class Role(Enum):
    """A cell's part in a proof."""

    NONE = auto()
    SUPPOSED = auto()
    CLUE = auto()
    SETTLED = auto()


class Tile(NamedTuple):
    """`value` is the number of a NUMBER, and the percentage of a CHANCE.

    `steps` are the numbers of the steps in which it plays its `role`, if they are numbered.
    `worth` is there for a chance to win: its share of the best one.
    """

    face: Face
    value: int = 0
    flagged: bool = False
    marked: bool = False
    role: Role = Role.NONE
    steps: tuple[int, ...] = ()
    worth: float | None = None
    doubted: bool = False

    @property
    def plain(self) -> "Tile":
        """The tile with nothing drawn over it."""
        return Tile(self.face, self.value, self.flagged, worth=self.worth)

    @property
    def fill(self) -> palette.Colour:
        if self.worth is not None:
            return palette.promise(self.worth)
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
        """The plain tiles of its chances, from the one that a player would most like."""
        tiles = {tile.plain for tile in self.tiles if tile.face is Face.CHANCE}
        return sorted(tiles, key=lambda tile: (-(tile.worth or 0), tile.value, tile.flagged))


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
    thing: Drawable, mark: Cell | None, steps: Sequence[Step] = (), doubtful: Sequence[Cell] = ()
) -> Scene:
    subject, name = _subject(thing), name_of(thing)
    if size_of(thing) > MAX_SOLVER_CELLS:
        raise InvalidInput(f"{name} is past the limit of {MAX_SOLVER_CELLS:,} cells for drawing")
    codes = _codes(thing)
    used = np.bincount(codes.ravel()) > 0
    tiles = [_TILES[code] for code in np.flatnonzero(used)]
    if isinstance(thing, Evaluation):
        best = max(round(100 * thing.win_chance), 1)
        tiles = [
            tile._replace(worth=tile.value / best) if tile.face is Face.CHANCE else tile
            for tile in tiles
        ]
    grid = (np.cumsum(used) - 1)[codes]
    cut = subject.cut if isinstance(subject, Position) else ()
    scene = Scene(name, tiles, grid, cut, _chance_means(thing), [])
    _mark_steps(scene, steps)
    for cell in (as_cell(cell, *scene.shape, "a doubtful cell") for cell in doubtful):
        _retile(scene, cell, tiles[grid[cell]]._replace(doubted=True))
    if mark is not None:
        mark = as_cell(mark, *scene.shape, "mark")
        _retile(scene, mark, tiles[grid[mark]]._replace(marked=True))
    return scene


def _subject(thing: Drawable) -> Board | Position:
    if isinstance(thing, Analysis | Evaluation):
        return thing.position
    if isinstance(thing, Board | Position):
        return thing
    raise InvalidInput(
        f"only a Board, a Position or an Analysis or Evaluation can be drawn, not {show(thing)}"
    )


def _chance_means(thing: Drawable) -> str | None:
    if isinstance(thing, Evaluation):
        return f"{'estimated ' * (not thing.exact)}chance to win"
    if not isinstance(thing, Analysis):
        return None
    density = "" if thing.density is None else f" at a density of {percent(thing.density)}"
    return f"{'estimated ' * (not thing.exact)}chance of a mine{density}"


def _mark_steps(scene: Scene, steps: Sequence[Step]) -> None:
    """The last few steps. Those before a mine count only locate mines, all over the board."""
    if not isinstance(steps, Sequence) or not all(isinstance(step, Step) for step in steps):
        raise InvalidInput(f"steps must be those of a hint or an explanation, not {show(steps)}")
    most = 1 if steps and steps[-1].pattern == MINE_COUNT else _MOST_STEPS
    for number, step in enumerate(steps[-most:], 1):
        label = (number,) if min(len(steps), most) > 1 else ()
        scene.captions.append(f"{number}. " * len(label) + step.text)
        supposed = [cell for cell, _ in step.supposed]
        roles = {Role.SUPPOSED: supposed, Role.CLUE: step.clues, Role.SETTLED: step.cells}
        for role, cells in roles.items():
            for cell in (as_cell(cell, *scene.shape, "a step's cell") for cell in cells):
                tile = scene.tiles[scene.grid[cell]]
                _retile(scene, cell, tile._replace(role=role, steps=tile.steps + label))


def _retile(scene: Scene, cell: Cell, tile: Tile) -> None:
    """A tile that stood only for this cell, with something drawn over it, is replaced."""
    old = scene.tiles[scene.grid[cell]]
    if old == old.plain:
        scene.grid[cell] = len(scene.tiles)
        scene.tiles.append(tile)
    else:
        scene.tiles[scene.grid[cell]] = tile


def _codes(thing: Drawable) -> NDArray[np.intp]:
    if isinstance(thing, Board):
        return np.where(thing.mask, _MINE, thing.numbers.astype(np.intp) + _ZERO)
    if isinstance(thing, Position):
        return thing.cells.astype(np.intp) - EXPLODED
    cells = thing.position.cells
    if isinstance(thing, Evaluation):
        risks, shown = thing.analysis.probabilities, thing.win_chances
    else:
        risks = shown = thing.probabilities
    # Rounding must not make a cell look certain.
    percents = np.clip(np.floor(np.nan_to_num(shown) * 100 + 0.5), 1, 99)
    codes = _SAFE + percents.astype(np.intp)
    codes[risks == 0] = _SAFE
    codes[risks == 1] = _MINE
    codes[cells == FLAG] += _FLAGGED_SAFE - _SAFE
    return np.where((cells < 0) & (cells != EXPLODED), codes, _codes(thing.position))
