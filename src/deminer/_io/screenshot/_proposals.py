"""Guesses at the lattice, from outlines of one size that repeat across and down.

The outlines are those of cells where a skin draws them, and of digits where it does not.
"""

from collections.abc import Iterator
from typing import Final, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from deminer._io.screenshot._inputs import difference
from deminer._io.screenshot._lattice import Axis, Floats, Lattice, Pixels

LEAST_PITCH: Final = 9
_MOST_PITCH: Final = 400
_MOST_OBLONG: Final = 1.45  # a cell's longer side over its shorter
_MOST_SEEDS: Final = 200
_MOST_LINKS: Final = 4000
_STRIP: Final = 32  # rows at a time, which keeps the work in the processor's cache
_NEAR: Final = 4.5  # cells
_MOST_SPAN: Final = 14  # cells each way from the seed, so that an error in the pitch stays small


class Proposal(NamedTuple):
    lattice: Lattice
    support: float


class _Links(NamedTuple):
    """Pairs of like outlines, each the next to the other down (axis 0) or across (axis 1)."""

    centres: Floats  # of the first of each pair: y, x
    steps: Floats
    axes: NDArray[np.intp]
    sizes: Floats

    def only(self, chosen: NDArray[np.bool_] | NDArray[np.intp]) -> "_Links":
        return _Links(
            self.centres[chosen], self.steps[chosen], self.axes[chosen], self.sizes[chosen]
        )


def edge_strength(picture: Pixels) -> Pixels:
    padded = cv2.copyMakeBorder(picture, 1, 0, 1, 0, cv2.BORDER_REPLICATE)
    edges = np.empty(picture.shape[:2], np.uint8)
    for top in range(0, len(picture), _STRIP):
        strip = padded[top : top + _STRIP + 1]
        here = strip[1:, 1:]
        steps = cv2.max(cv2.absdiff(here, strip[:-1, 1:]), cv2.absdiff(here, strip[1:, :-1]))
        red, green, blue = cv2.split(steps)
        edges[top : top + _STRIP] = cv2.max(cv2.max(red, green), blue)
    return edges


def from_outlines(edges: Pixels, threshold: int) -> Iterator[Proposal]:
    """The best supported lattice first. Edges no stronger than `threshold` are passed over."""
    links = _link(_outlines(edges, threshold))
    while len(links.steps) >= 2:
        seed, support = _best_seed(links)
        lattice, explained = _lattice_from(links, seed)
        yield Proposal(lattice, support)
        links = links.only(~explained)


def _outlines(edges: Pixels, threshold: int) -> Floats:
    """The centre (y, x), height and width of each outline that could be a cell's or a digit's."""
    _, mask = cv2.threshold(edges, threshold, 1, cv2.THRESH_BINARY)
    contours, _ = cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    if not contours:
        return np.empty((0, 4))
    corners = np.fromiter(map(len, contours), np.intp)
    points, starts = np.concatenate(contours).reshape(-1, 2).T, corners.cumsum() - corners
    x, y = low = np.minimum.reduceat(points, starts, 1)
    width, height = np.maximum.reduceat(points, starts, 1) - low + 1
    fit = (corners > 3) & (height >= 6) & (height <= _MOST_PITCH) & (width >= 3)
    fit &= (width <= 1.7 * height) & (height <= 6 * width)
    # An edge is marked on the pixel after it.
    return np.asarray(np.stack([y + height / 2 - 0.5, x + width / 2 - 0.5, height, width], 1)[fit])


def _link(outlines: Floats) -> _Links:
    found = []
    centres, sizes = outlines[:, :2], outlines[:, 2:]
    for axis in (0, 1):
        # Sorting into bins brings likes together. A second set of bins joins those that one parts.
        for shift in (0, 0.5):
            kinds = np.floor(np.log(sizes + 14) / 0.11 + shift)
            lines = np.floor(centres[:, 1 - axis] / (2.5 + np.exp(kinds[:, 0] * 0.11) / 40) + shift)
            keys = np.column_stack([kinds, lines])
            order = np.lexsort((centres[:, axis], *keys.T))
            alike = (keys[order[1:]] == keys[order[:-1]]).all(1)
            first, second = order[:-1][alike], order[1:][alike]
            steps = centres[second, axis] - centres[first, axis]
            fit = steps >= np.maximum(LEAST_PITCH, sizes[first, axis] - 3)
            fit &= steps <= np.minimum(_MOST_PITCH, 4 * sizes[first, 0])
            found.append(np.stack([first, second, np.full_like(first, axis)], 1)[fit])
    first, second, axes = np.unique(np.concatenate(found), axis=0).T
    steps = centres[second, axes] - centres[first, axes]
    links = _Links(centres[first], steps, axes, sizes[first])
    return links.only(np.sort(np.argsort(-sizes[first, 0], kind="stable")[:_MOST_LINKS]))


def _best_seed(links: _Links) -> tuple[int, float]:
    """The link that most others near it fall in with, both across and down."""
    count = len(links.steps)
    seeds = np.random.default_rng(0).permutation(count)[:_MOST_SEEDS]
    pitch, axis = links.steps[seeds], links.axes[seeds]
    near = np.ones((len(seeds), count), bool)
    for places in links.centres.T.astype(np.float32):
        near &= np.abs(places - places[seeds, None]) < (_NEAR * pitch[:, None]).astype(np.float32)
    which, other = near.nonzero()
    pitch, axis = pitch[which], axis[which]
    turns = (links.centres[other, axis] - links.centres[seeds[which], axis]) / pitch
    in_step = np.abs(turns - np.rint(turns)) < 0.2
    same_pitch = np.abs(links.steps[other] - pitch) <= 1 + 0.03 * pitch
    like_pitch = np.abs(np.log(links.steps[other] / pitch)) < np.log(_MOST_OBLONG)
    parallel = links.axes[other] == axis
    along = np.bincount(which, in_step & parallel & same_pitch, len(seeds))
    athwart = np.bincount(
        which, in_step * ~parallel * (0.3 * like_pitch + 0.7 * same_pitch), len(seeds)
    )
    # Text repeats too, but it is small, and its letters are narrow for the steps between lines.
    heights = links.sizes[seeds, 0]
    fullness = np.minimum(heights / links.steps[seeds], 0.7)
    support = np.sqrt(along * (athwart + 0.2) * fullness * np.minimum(heights, 30))
    return int(seeds[support.argmax()]), float(support.max())


def _lattice_from(links: _Links, seed: int) -> tuple[Lattice, NDArray[np.bool_]]:
    """The lattice round a seed, and which links it accounts for."""
    pitch, axis = links.steps[seed], links.axes[seed]
    offsets = links.centres - links.centres[seed]
    near = (np.abs(offsets) < _NEAR * pitch).all(1)
    turns = offsets[:, axis] / pitch
    athwart = near & (links.axes != axis) & (np.abs(turns - np.rint(turns)) < 0.2)
    athwart &= np.abs(np.log(links.steps / pitch)) < np.log(_MOST_OBLONG)
    pitches = np.full(2, pitch)
    if athwart.any():
        steps = links.steps[athwart]
        pitches[1 - axis] = steps[(np.abs(steps - steps[:, None]) <= 1).sum(1).argmax()]
    agree = np.abs(links.steps - pitches[links.axes]) <= 1.1 + 0.03 * pitch
    origin = links.centres[seed].copy()
    for reach in (1.5, _NEAR, 9, _MOST_SPAN):
        turns = (links.centres - origin) / pitches
        index = np.rint(turns)
        members = agree & (np.abs(turns - index) < 0.22).all(1) & (np.abs(index) < reach).all(1)
        members[seed] = True
        for each in (0, 1):
            parallel = members & (links.axes == each)
            counts = np.concatenate([index[members, each], index[parallel, each] + 1])
            ends = links.centres[parallel, each] + links.steps[parallel]
            places = np.concatenate([links.centres[members, each], ends])
            if np.ptp(counts) >= 2:
                pitches[each], origin[each] = np.polyfit(counts, places, 1)
    pitches = np.maximum(pitches, LEAST_PITCH)
    first, last = index[members].min(0), index[members].max(0)
    rows, cols = (
        Axis(float(place - step / 2), float(step), 0).part(int(low), int(high) + 2)
        for place, step, low, high in zip(origin, pitches, first, last, strict=True)
    )
    return Lattice(rows, cols), members


def from_profiles(picture: Pixels) -> Iterator[Proposal]:
    """Lattices from the rhythm of the whole picture's edges, for when no outline is clean."""
    profiles = [_profile(picture, axis) for axis in (0, 1)]
    longest = min(_MOST_PITCH, min(picture.shape[:2]) // 3)
    if longest <= LEAST_PITCH + 2:
        return
    echoes = [np.correlate(p, p, "full")[len(p) - 1 :][:longest] / (p @ p + 1e-9) for p in profiles]
    echo = echoes[0] + echoes[1]
    peaks = [
        lag for lag in range(LEAST_PITCH, longest - 1) if echo[lag] == echo[lag - 2 : lag + 3].max()
    ]
    for lag in sorted(peaks, key=lambda lag: -echo[lag] / lag**0.3)[:3]:
        if echo[lag] > 0.2:
            rows, cols = (_comb(profile, lag) for profile in profiles)
            for shift in (0, 0.5):  # The strongest edges may be the digits' and not the cells'.
                moved = cols._replace(start=cols.start + shift * cols.pitch)
                yield Proposal(Lattice(rows, moved), 1)


def _profile(picture: Pixels, axis: int) -> Floats:
    """How much edge there is before each row (axis 0) or column, less the local mean."""
    before, after = (np.s_[:-1], np.s_[1:]) if axis == 0 else (np.s_[:, :-1], np.s_[:, 1:])
    edges = np.minimum(difference(picture[before], picture[after]), 24)
    profile = np.pad(edges.mean(1 - axis), (1, 0), "edge")
    return np.asarray(profile - cv2.blur(profile[:, None], (1, 15))[:, 0])


def _comb(profile: Floats, lag: int) -> Axis:
    """The evenly spaced lines, about `lag` apart, that cross the most edge."""
    smooth = cv2.GaussianBlur(profile[:, None], (0, 0), 0.5 + lag / 30)[:, 0]
    count = len(profile) // lag
    pitches = lag + np.linspace(-0.8, 0.8, 65)[:, None, None]
    starts = np.linspace(0, lag, 32, endpoint=False)[:, None]
    lines = starts + pitches * np.arange(count)
    sums = np.interp(lines, np.arange(len(smooth)), smooth, right=0).sum(2)
    pitch, start = np.unravel_index(sums.argmax(), sums.shape)
    first = max(0, count // 2 - 2 * _MOST_SPAN)
    return Axis(starts[start].item(), pitches[pitch].item(), 0).part(first, count - first)
