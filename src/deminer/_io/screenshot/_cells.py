"""Decides what each cell shows, by its glyph, its likeness to others and the game's rules."""

from typing import Final, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from deminer._io.screenshot import _networks
from deminer._io.screenshot._grid import FoundGrid, on_board
from deminer._io.screenshot._inputs import GLYPH_SIDE, Glyph, Place
from deminer._io.screenshot._lattice import Floats, Lattice, Pixels, rectify, tiles_of
from deminer._io.screenshot._looks import Looks, kinds, mean_by, nearest
from deminer._kernel.types import FLAG, HIDDEN, Cell, Cells, Mask

VALUES: Final = np.array([*range(9), HIDDEN, FLAG], np.int8)
_COVERED, _FLAGGED = 9, 10  # their places in VALUES
_PLACE_OF_GLYPH: Final = [Place.NUMBER] * 9 + [Place.COVERED] + [Place.ICON] * 4
_MIDDLE: Final = slice(GLYPH_SIDE // 4, -GLYPH_SIDE // 4)
_NEVER: Final = -30  # the log chance of what is ruled out
_ENLARGED: Final = 46  # pixels a cell
_AROUND: Final = np.array([[1, 1, 1], [1, 0, 1], [1, 1, 1]], np.float32)


class CellChances(NamedTuple):
    chances: Floats  # (rows, cols, len(VALUES)): the log chance of each value
    kinds: NDArray[np.intp]  # the same for cells that look alike
    odd: Mask  # cells to doubt whatever the solver says
    strange: Mask  # plain cells that are unlike most: a highlight, or a dialog over the board
    lost: bool

    @property
    def cells(self) -> Cells:
        return np.asarray(VALUES[self.chances.argmax(-1)])

    def knowing(self, values: dict[Cell, int]) -> "CellChances":
        """With some cells' values put past doubt."""
        chances, odd = self.chances.copy(), self.odd.copy()
        for cell, value in values.items():
            chances[cell], odd[cell] = np.where(value == VALUES, 0, _NEVER), False
        return self._replace(chances=chances, odd=odd)


def around(mask: Mask, beyond: int = 0) -> NDArray[np.int8]:
    """How many of each cell's neighbours are in the mask, with `beyond` for those off the grid."""
    padded = np.pad(mask.astype(np.uint8), 1, constant_values=beyond)
    return np.asarray(cv2.filter2D(padded, -1, _AROUND)[1:-1, 1:-1], np.int8)


def read(picture: Pixels, grid: FoundGrid, *, whole: bool) -> CellChances:
    """`whole` says that the board is known to end where the grid does."""
    sheet, shape = rectify(picture, grid.lattice, GLYPH_SIDE), grid.lattice.shape
    looks = close = Looks(sheet)
    if _enlarge_small_glyphs(sheet, picture, grid.lattice):
        close = Looks(sheet)
    alike = kinds(close.middles, 1.2 + 0.16 * close.contrast)
    glyphs = _glyphs(sheet, close, grid.inner, alike).reshape(*shape, -1)
    glyphs = _without_impossible(_without_ornament(glyphs, alike.reshape(shape)))
    glyphs, lost = _weigh_icons(glyphs)
    seen = glyphs.argmax(-1)
    blank, odd = _blank_odds(seen, looks, grid.inner, whole)

    chances = np.empty((*shape, len(VALUES)))
    chances[..., :9] = glyphs[..., :9]
    nothing = glyphs[..., Glyph.NOTHING]
    chances[..., 0] = np.logaddexp(chances[..., 0], nothing - np.logaddexp(0, -blank))
    icons = np.logaddexp.reduce(glyphs[..., Glyph.MINE :], -1)
    chances[..., _COVERED] = np.logaddexp(icons, nothing - np.logaddexp(0, blank))
    chances[..., _FLAGGED] = glyphs[..., Glyph.FLAG]
    if lost:  # Flags no longer matter, so a mine that may be a flag is no cause for doubt.
        pair = chances[..., _COVERED:]
        pair[:] = np.where(
            pair == pair.max(-1, keepdims=True), np.logaddexp.reduce(pair, -1)[..., None], _NEVER
        )
    odd |= (seen == Glyph.OTHER) | (on_board(grid.inner) < 0.3)
    plain = seen == Glyph.NOTHING
    strange = _strange(looks, plain & (blank > 0), plain & (blank <= 0))
    return CellChances(chances, alike.reshape(shape), odd, strange, lost)


def _enlarge_small_glyphs(sheet: Pixels, picture: Pixels, lattice: Lattice) -> bool:
    """Where a glyph keeps to the middle of its cell, put just that middle in the sheet."""
    tiles = tiles_of(sheet, GLYPH_SIDE)
    middles = tiles[:, :, _MIDDLE, _MIDDLE].astype(np.int16)
    ink = np.abs(middles - middles[:, :, :1, :1]).sum(-1)
    inside = ink.max((2, 3))
    border = np.maximum(ink[:, :, [0, -1]].max((2, 3)), ink[..., [0, -1]].max((2, 3)))
    small = (inside > 45) & (border < 0.3 * inside)
    if small.any():
        margin = (_ENLARGED - GLYPH_SIDE) // 2
        large = tiles_of(rectify(picture, lattice, _ENLARGED), _ENLARGED)
        tiles[small] = large[:, :, margin:-margin, margin:-margin][small]
    return bool(small.any())


def _strange(looks: Looks, *groups: Mask) -> Mask:
    strange = np.zeros_like(groups[0])
    for group in groups:
        if group.any():
            wholes = looks.wholes[group.ravel()]
            strange[group] = nearest(wholes, np.median(wholes[::3, None], axis=0)) > 25
    return strange


def _glyphs(sheet: Pixels, looks: Looks, places: Floats, alike: NDArray[np.intp]) -> Floats:
    tiles = tiles_of(sheet, GLYPH_SIDE).reshape(-1, GLYPH_SIDE, GLYPH_SIDE, 3)
    _, firsts, twins = np.unique(
        kinds(looks.middles, 0.7 + 0.04 * looks.contrast), return_index=True, return_inverse=True
    )
    glyphs = _networks.glyphs(tiles[firsts])[twins]
    # The layout network sees a cell coarsely, but beside all the others.
    hints = np.exp(places.reshape(-1, len(Place)))
    hints[:, Place.COVERED] += hints[:, Place.BLANK]
    glyphs = glyphs + 0.5 * np.log(hints[:, _PLACE_OF_GLYPH] + 0.02)
    glyphs[:, [0, 6, 7, 8, Glyph.QUESTION, Glyph.OTHER]] -= (1, 0.5, 1.5, 2, 0.5, 1.5)  # rare
    return _networks.log_chances(0.35 * glyphs + 0.65 * mean_by(alike, glyphs))


def _without_ornament(glyphs: Floats, alike: NDArray[np.intp]) -> Floats:
    """Some skins decorate every covered cell. No flag or mine fills a solid block of a board."""
    icons = glyphs.argmax(-1) >= Glyph.FLAG
    solid = icons & (around(icons) == 8)
    ornaments = icons & (np.bincount(alike[solid], minlength=alike.max() + 1) >= 3)[alike]
    glyphs[ornaments] = np.where(np.arange(glyphs.shape[-1]) == Glyph.NOTHING, 0, -12)
    return glyphs


def _without_impossible(glyphs: Floats) -> Floats:
    """A high digit that is common, and seldom has room for its mines, is something else."""
    for digit in range(8, 3, -1):
        seen = glyphs.argmax(-1)
        those = seen == digit
        if those.sum() >= 4 and (around(seen > 8, 1)[those] < digit).mean() > 0.7:
            glyphs[those, digit:9] -= 20
    return _networks.log_chances(glyphs)


def _weigh_icons(glyphs: Floats) -> tuple[Floats, bool]:
    """Tell flags from mines: a lost game shows every mine, and flags stand beside numbers."""
    seen = glyphs.argmax(-1)
    numbers, icons = (seen > 0) & (seen < 9), seen >= Glyph.FLAG
    unmet = (around(icons, 1) < seen)[numbers].sum()
    remote = (icons & (around(numbers, 1) == 0)).sum()
    clear_mine = (glyphs[..., Glyph.MINE] > np.log(0.7)).any()
    if remote >= 3 and remote > 0.2 * icons.sum():
        glyphs[..., Glyph.MINE] += 2
    elif unmet > 0.1 * numbers.sum() or (not remote and icons.sum() >= 4 and not clear_mine):
        glyphs[..., Glyph.MINE] -= 3
    glyphs = _networks.log_chances(glyphs)
    return glyphs, bool((glyphs[..., Glyph.MINE] > np.log(0.9)).any())


def _blank_odds(
    seen: NDArray[np.intp], looks: Looks, places: Floats, whole: bool
) -> tuple[Floats, Mask]:
    """The log odds that a cell with nothing on it is open, and where that breaks the rules."""
    plain, numbers = seen == Glyph.NOTHING, seen < 9
    odds = np.clip(places[..., Place.BLANK] - places[..., Place.COVERED], -6, 6) * 0.7
    if not plain.any():
        return odds, plain
    spare = around(~numbers, not whole) - seen  # how many of a number's neighbours may be blank
    needed = plain & (around(numbers & (seen > 0) & (spare == 0)) > 0)
    needed |= plain & (around((seen == Glyph.FLAG) | (seen == Glyph.MINE)) > 0)

    # A blank has the ground that numbers have, and not the look of the cells that must be covered.
    rims = looks.rims[plain.ravel()]
    if numbers.any():
        to_open = nearest(rims, looks.rims[numbers.ravel()])
        to_covered = nearest(rims, looks.rims[needed.ravel()]) if needed.any() else 10
        odds[plain] += np.clip(2.5 * np.log((to_covered + 3) / (to_open + 3)), -4, 4)
    else:
        odds -= 6
    odds[needed] -= 2
    if (seen == 0).sum() > 2:  # This skin writes its zeros.
        odds -= 6
    wholes = looks.wholes[plain.ravel()]
    alike = kinds(wholes, np.full(len(wholes), 3.0))
    odds[plain] = mean_by(alike, odds[plain])
    rare = np.zeros_like(plain)
    rare[plain] = np.bincount(alike)[alike] <= 2

    # A blank opens its neighbours, so plain cells that touch are all open or all covered.
    _, patches = cv2.connectedComponents(plain.astype(np.uint8))
    patches = np.asarray(patches, np.intp)
    pull = mean_by(patches.ravel(), odds.ravel()).reshape(odds.shape)
    pull -= 4 * np.isin(patches, _needed_patches(patches, numbers & (seen > 0), spare))
    odds = np.where(plain, np.where(rare, 0.6, 1) * odds + np.clip(pull, -3, 3), odds)
    blank, covered = plain & (odds > 0), plain & (odds <= 0)
    return odds, blank & (around(covered) > 0) | covered & (around(blank) > 2)


def _needed_patches(
    patches: NDArray[np.intp], clues: Mask, spare: NDArray[np.intp]
) -> NDArray[np.intp]:
    """The patches of plain cells without which some number would have too few mines."""
    near = np.lib.stride_tricks.sliding_window_view(np.pad(patches, 1), (3, 3))[clues].reshape(
        -1, 9
    )
    shares = (near[:, :, None] == near[:, None]).sum(2)
    return np.asarray(
        near[(near > 0) & (shares > spare[clues][:, None]) & (spare[clues][:, None] >= 0)]
    )
