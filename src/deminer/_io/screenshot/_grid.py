"""Finds the grid: tries the proposed lattices, then settles the best one's place and extent."""

import itertools
from collections.abc import Iterator
from typing import Final, NamedTuple

import numpy as np

from deminer._io.screenshot import _networks, _proposals, _regions
from deminer._io.screenshot._inputs import WHOLE, Place
from deminer._io.screenshot._lattice import Axis, Floats, Lattice, Pixels
from deminer._io.screenshot._levels import USUAL_TOTALS
from deminer._kernel.sides import Side

MAX_CELLS: Final = 20_000
_THRESHOLDS: Final = (20, 4, 50, 9)  # of an edge's strength: plain, faint, bold, and between
_WORKING_PIXELS: Final = 2_700_000  # a larger picture is first searched at a smaller scale
_MARGIN: Final = 3  # cells of surroundings that the network needs
_LEAST_SIDE: Final = 3
_LARGE: Final = 200  # cells: beside such a board, no second one is looked for
_LEAST_SHOWN: Final = WHOLE - 0.01  # of a cell at the rim, allowing for the error in its place
_MOST_PASSES: Final = 7  # of the network, to settle one lattice
# The sureness with which a grid is worth a second pass, a third, an answer, and an end to searching
_POSSIBLE, _PROMISING, _ACCEPTED, _PLAIN = 0.5, 0.7, 0.75, 0.96


class FoundGrid(NamedTuple):
    """A block of cells in a wider window, with what the layout network sees all over that."""

    window: Lattice
    places: Floats
    foreign: Floats
    rows: slice
    cols: slice

    @property
    def lattice(self) -> Lattice:
        return Lattice(
            self.window.rows.part(self.rows.start, self.rows.stop),
            self.window.cols.part(self.cols.start, self.cols.stop),
        )

    @property
    def inner(self) -> Floats:
        return self.places[self.rows, self.cols]

    @property
    def sureness(self) -> float:
        return float(on_board(self.inner).mean())

    @property
    def score(self) -> float:
        """Large and sure is good, and so are numbers, which a calendar or a table has few of."""
        numbered = np.exp(self.inner[..., Place.NUMBER]).sum() >= 1
        return float(self.inner[..., 0].size * self.sureness**6 * (1 if numbered else 0.3))

    def line(self, side: Side, outward: int) -> Floats:
        """The places along a side: 0 is the block's last line, and 1 the next, if there is one."""
        span = self.cols if side in ("left", "right") else self.rows
        at = span.start - outward if side in ("left", "top") else span.stop - 1 + outward
        at_line = slice(at, at + 1) if at >= 0 else slice(0)
        index = (self.rows, at_line) if side in ("left", "right") else (at_line, self.cols)
        return self.places[index].reshape(-1, len(Place))


def on_board(places: Floats) -> Floats:
    """The chance that a cell is the board's, whole or not."""
    return np.asarray(1 - np.exp(places[..., Place.OUTSIDE]))


def whole_cell(places: Floats) -> Floats:
    return np.asarray(np.exp(places[..., Place.COVERED :]).sum(-1))


def find(
    picture: Pixels, shape: tuple[int, int] | None = None, besides: Lattice | None = None
) -> FoundGrid | None:
    best: FoundGrid | None = None
    for proposals in itertools.islice(_rounds(picture), 2 if besides else None):
        strongest = 0.0
        for lattice, support in proposals:
            strongest = max(strongest, support)
            if best and _is_plain(best) and support < 0.4 * strongest:
                break
            if best and _is_plain(best) and _holds(best.lattice, lattice):
                continue
            if besides and _holds(besides, lattice):
                continue
            grid = _settle(picture, lattice, shape)
            if (
                grid
                and not (besides and _holds(besides, grid.lattice))
                and (not best or grid.score > best.score)
            ):
                best = grid
                if _is_plain(best) and best.score > _LARGE:
                    break
        if best and _is_plain(best):
            break
    if best is None or best.sureness <= _ACCEPTED:
        return None
    return best if shape else _rounded(best, picture)


def at(picture: Pixels, lattice: Lattice) -> FoundGrid:
    """The grid on a lattice that is already known."""
    window = lattice.widened(_MARGIN - 1).within(picture)
    places, _, foreign = _networks.layout(picture, window)
    return FoundGrid(window, places, foreign, *block_in(window, lattice))


def block_in(window: Lattice, lattice: Lattice) -> tuple[slice, slice]:
    """The rows and columns of a window that a part of it takes up."""
    return _index_in(window.rows, lattice.rows), _index_in(window.cols, lattice.cols)


def _rounds(picture: Pixels) -> Iterator[Iterator[_proposals.Proposal]]:
    """Groups of proposals, the likeliest and cheapest first."""
    shrink = int(np.ceil(np.sqrt(picture[..., 0].size / _WORKING_PIXELS)))
    factors = (1, 2) if shrink == 1 else (shrink, shrink // 2)
    for attempt, factor in enumerate(factors):
        if min(picture.shape[:2]) < factor * _LEAST_SIDE * _proposals.LEAST_PITCH:
            continue
        edges = _regions.edge_strength(picture if factor == 1 else _shrunk(picture, factor))
        for threshold in _THRESHOLDS[: 2 if attempt else None]:
            yield _scaled(itertools.islice(_proposals.from_outlines(edges, threshold), 4), factor)


def _shrunk(picture: Pixels, factor: int) -> Pixels:
    height, width = (length // factor for length in picture.shape[:2])
    whole = picture[: height * factor, : width * factor].reshape(height, factor, -1)
    means = np.tile(np.eye(3, dtype=np.float32), (factor, 1)) / factor**2
    small = whole.sum(1, np.uint16).reshape(-1, len(means)) @ means
    return np.asarray(small, np.uint8).reshape(height, width, 3)


def _scaled(found: Iterator[_proposals.Proposal], factor: int) -> Iterator[_proposals.Proposal]:
    for lattice, support in found:
        axes = (Axis(start * factor, pitch * factor, cells) for start, pitch, cells in lattice)
        yield _proposals.Proposal(Lattice(*axes), support)


def squared(picture: Pixels, grid: FoundGrid) -> Iterator[FoundGrid]:
    """Most cells are square, and where lines are faint one of a grid's pitches may be off."""
    rows, cols = grid.lattice
    for shift in (0, 0.5) * (abs(rows.pitch / cols.pitch - 1) > 0.03):
        across = Lattice(rows, Axis(cols.start + shift * rows.pitch, rows.pitch, cols.cells))
        down = Lattice(Axis(rows.start + shift * cols.pitch, cols.pitch, rows.cells), cols)
        yield from filter(None, (_settle(picture, each, None) for each in (across, down)))


def _is_plain(grid: FoundGrid) -> bool:
    """Whether this is so surely a board that the search may stop."""
    return grid.sureness > _PLAIN and grid.score >= 18


def _holds(outer: Lattice, inner: Lattice) -> bool:
    return all(
        one.start < (other.start + other.end) / 2 < one.end
        for one, other in zip(outer, inner, strict=True)
    )


def _settle(picture: Pixels, lattice: Lattice, shape: tuple[int, int] | None) -> FoundGrid | None:
    """Move the lattice and widen the window until the network asks for neither."""
    window, grid = lattice.widened(_MARGIN).within(picture), None
    for attempt in range(_MOST_PASSES):
        if window.rows.cells * window.cols.cells > 1.5 * MAX_CELLS:
            break
        places, offsets, foreign = _networks.layout(picture, window)
        block = _best_block(_odds(places, window, picture))
        if block is None:
            return None
        grid = FoundGrid(window, places, foreign, *block)
        if grid.sureness < (_PROMISING if attempt else _POSSIBLE):
            return None
        weights = whole_cell(grid.inner)
        axes, moves, grows = [], [], False
        for index, (axis, span) in enumerate(zip(grid.lattice, block, strict=True)):
            fitted = _fitted(axis, offsets[block][..., index], weights, index)
            moves.append(
                max(abs(fitted.start - axis.start), abs(fitted.end - axis.end)) / axis.pitch
            )
            around, length = window[index], picture.shape[index]
            before = span.start < 2 and around.start > 0.2 * axis.pitch
            after = span.stop > around.cells - 2 and around.end < length - 0.2 * axis.pitch
            reach = max(8, axis.cells // 2)
            axes.append(fitted.part(-reach * before, fitted.cells + reach * after))
            grows |= before or after
        if not grows and (max(moves) < 0.06 or attempt >= 3):
            rows, cols = (
                a.part(-s.start, w.cells - s.start)
                for a, s, w in zip(axes, block, window, strict=True)
            )
            grid = grid._replace(window=Lattice(rows, cols))
            break
        window = Lattice(*axes).widened(_MARGIN).within(picture)
    return _reshaped(grid, shape, picture) if grid and shape else grid


def _rounded(grid: FoundGrid, picture: Pixels) -> FoundGrid:
    """A grid that is one unsure line from a usual size most likely has that size."""
    if grid.lattice.shape in USUAL_TOTALS:
        return grid
    odds = _odds(grid.places, grid.window, picture, _LEAST_SHOWN - 0.06)
    here, options = odds[grid.rows, grid.cols], [(-0.4, grid)]
    ends = np.array([grid.rows.start, grid.rows.stop, grid.cols.start, grid.cols.stop])
    for top, bottom, left, right in (
        (ends + np.vstack([np.eye(4), -np.eye(4)])).astype(int).tolist()
    ):
        there = odds[top:bottom, left:right]
        if min(top, left) >= 0 and there.shape in USUAL_TOTALS:
            gain = float(there.sum() - here.sum()) / abs(there.size - here.size)
            gain *= 1 if there.size > here.size else 2  # To drop a line takes more reason.
            options.append((gain, grid._replace(rows=slice(top, bottom), cols=slice(left, right))))
    return max(options, key=lambda option: option[0])[1]


def _fitted(axis: Axis, offsets: Floats, weights: Floats, index: int) -> Axis:
    """The axis, moved by the line that best fits its cells' offsets."""
    totals = weights.sum(1 - index) + 1e-6
    means = (offsets * weights).sum(1 - index) / totals
    slope, shift = np.polyfit(np.arange(axis.cells) + 0.5, means, 1, w=np.sqrt(totals))
    return Axis(axis.start + float(shift) * axis.pitch, axis.pitch * (1 + float(slope)), axis.cells)


def _index_in(window: Axis, axis: Axis) -> slice:
    first = round((axis.start - window.start) / axis.pitch)
    return slice(first, first + axis.cells)


def _odds(places: Floats, window: Lattice, picture: Pixels, least: float = _LEAST_SHOWN) -> Floats:
    """Above 0 for a whole cell of the board. At the picture's rim, geometry says what is whole."""
    shown = np.minimum.outer(*(a.shown(0, n) for a, n in zip(window, picture.shape, strict=False)))
    chances = np.where(shown < 0.97, on_board(places), whole_cell(places))
    return np.where(shown < least, -1, chances - 0.5)


def _best_block(odds: Floats) -> tuple[slice, slice] | None:
    """The rectangle with the largest sum, which no line of other things runs through."""
    sums = np.pad(odds.cumsum(0).cumsum(1), ((1, 0), (1, 0)))
    best, block = 0.0, None
    for top in range(len(odds)):
        bands = sums[top + 1 :] - sums[top]
        gains = bands - np.minimum.accumulate(bands, 1)
        depth, right = map(int, np.unravel_index(gains.argmax(), gains.shape))
        if gains[depth, right] > best:
            best, left = gains[depth, right], int(bands[depth, :right].argmin())
            block = slice(top, top + depth + 1), slice(left, right)
    if block is None or min(odds[block].shape) < _LEAST_SIDE:
        return None
    walls = (odds[block].max(1, keepdims=True) < -0.2) | (odds[block].max(0) < -0.2)
    if walls.any():
        odds = odds.copy()
        odds[block][walls] = -odds.size
        return _best_block(odds)
    return block


def _reshaped(grid: FoundGrid, shape: tuple[int, int], picture: Pixels) -> FoundGrid | None:
    """The best block of the shape that the user gave, if it is near the one that was found."""
    odds = _odds(grid.places, grid.window, picture)
    if any(
        abs(a - b) > 2 or a > c
        for a, b, c in zip(shape, grid.lattice.shape, odds.shape, strict=True)
    ):
        return None
    sums = np.lib.stride_tricks.sliding_window_view(odds, shape).sum((2, 3))
    top, left = map(int, np.unravel_index(sums.argmax(), sums.shape))
    return grid._replace(rows=slice(top, top + shape[0]), cols=slice(left, left + shape[1]))
