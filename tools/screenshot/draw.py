"""Draws the examples that `fit.py` learns from.

python -m tools.screenshot.draw layout|glyphs|characters COUNT SEED FOLDER
"""

import pickle
import sys
from pathlib import Path

import cv2
import numpy as np

from deminer._io.screenshot import _inputs
from deminer._io.screenshot._inputs import GLYPH_SIDE, LAYOUT_SIDE, WHOLE, Glyph, Place
from deminer._io.screenshot._lattice import Axis, Lattice, rectify, tiles_of
from tools.screenshot import glyphs, scenes
from tools.screenshot.glyphs import pick
from tools.screenshot.skins import BLAST, WRONG_FLAG, Skin

SHEET = np.array([*range(14), 0, 9, 9, 1, 2, 3, 10, 10, BLAST, WRONG_FLAG])


def layout(rng):
    """A scene under a lattice that is nearly right, and sometimes under a wrong one too."""
    scene = scenes.scene(rng)
    yield _fitting(rng, scene)
    if rng.random() < 0.16:
        yield _misfitting(rng, scene)


def _fitting(rng, scene):
    axes, indices, offsets, shown = [], [], [], []
    spread = pick(rng, (0.02, 0.05, 0.12))
    for axis, length, view in zip(
        scene.grid, scene.picture.shape, (scene.view[:2], scene.view[2:]), strict=False
    ):
        pitch = axis.pitch * (1 + rng.normal(0, spread / 2) / axis.cells)
        start = axis.start + np.clip(rng.normal(0, spread), -0.27, 0.27) * pitch
        guess = Axis(start, pitch, 0).part(-8, axis.cells + 8).within(length)
        index = np.arange(guess.cells) + round((guess.start - start) / pitch)
        axes.append(guess)
        indices.append(index.clip(0, axis.cells - 1))
        offsets.append((axis.start - start + index * (axis.pitch - pitch)) / pitch)
        shown.append(axis.shown(*view)[indices[-1]] * (index == indices[-1]))
    cells = scene.cells[np.ix_(*indices)]
    share = np.minimum.outer(*shown)
    places = np.select(
        [share < 0.12, share < WHOLE, cells == 0, cells <= 8, cells == Glyph.NOTHING],
        [Place.OUTSIDE, Place.PART, Place.BLANK, Place.NUMBER, Place.COVERED],
        Place.ICON,
    )
    return _example(
        scene, Lattice(*axes), places, np.stack(np.meshgrid(*offsets, indexing="ij"), -1)
    )


def _misfitting(rng, scene):
    factor = pick(rng, (0.5, 2, 2, 1, 1, 3, rng.uniform(0.55, 0.8), rng.uniform(1.25, 1.8)))
    shifts = (
        pick(rng, ((0.5, 0.5), (0, 0.5), (0.5, 0)))
        if factor == 1
        else rng.choice((0, 0.5, 0.25), 2)
    )
    axes = []
    for axis, length, shift in zip(scene.grid, scene.picture.shape, shifts, strict=False):
        start = axis.start + (shift + rng.normal(0, 0.03)) * axis.pitch
        axes.append(Axis(start, axis.pitch * factor, 0).part(-4, 16).within(length))
    lattice = Lattice(*axes)
    return _example(scene, lattice, np.zeros(lattice.shape), np.zeros((*lattice.shape, 2)))


def _example(scene, lattice, places, offsets):
    sheet = rectify(scene.picture, lattice, LAYOUT_SIDE)
    view = _inputs.in_view(scene.picture, lattice)
    return sheet, view, places.astype(np.int8), offsets.astype(np.float32)


def glyph_tiles(rng):
    """One skin's cells of every kind."""
    side = pick(rng, (12, 14, 16, 16, 18, 20, 24, 24, 28, 32, 40, 48))
    skin, cells = Skin(rng, side), rng.permutation(SHEET).reshape(4, 6)
    picture, down, across = scenes.worn(rng, skin.draw(cells), side)
    y, x = rng.normal(0, 0.035 * side, 2)
    lattice = Lattice(Axis(y, side * down, 4), Axis(x, side * across, 6))
    tiles = tiles_of(rectify(picture, lattice, GLYPH_SIDE), GLYPH_SIDE)
    yield tiles.reshape(-1, GLYPH_SIDE, GLYPH_SIDE, 3), skin.glyphs_of(cells).ravel()


def characters(rng):
    """The characters of a counter in one style, and letters and icons that are none of them."""
    face, style = glyphs.typeface(rng), glyphs.segment_style(rng)
    display = rng.random() < 0.25
    inks = [glyphs.segments(digit, *style) if display else face(str(digit)) for digit in range(10)]
    # No shape tells an O from a 0, or an l from a 1.
    letters = [c for c in glyphs.LETTERS if c not in "OoIlijzZsS"]
    inks += [face("/"), *(face(pick(rng, letters)) for _ in range(4))]
    inks += [
        draw(rng, *[(0, 0, 0)] * count)[..., -1]
        for draw, count in ((glyphs.flag, 2), (glyphs.mine, 1))
    ]
    height, stretch, level = rng.integers(8, 30), rng.uniform(0.85, 1.15), rng.uniform(0.3, 0.6)
    inputs = []
    for ink in inks:
        size = max(1, round(ink.shape[1] * height / len(ink) * stretch)), height
        ink = np.pad(cv2.resize(ink, size, interpolation=cv2.INTER_AREA), 2).astype(np.float32)
        ink = cv2.GaussianBlur(ink, (3, 3), rng.uniform(0.1, 0.7))
        ink = np.clip(ink / (ink.max() + 1) + rng.normal(0, 0.03, ink.shape), 0, 1)
        x, y, width, tall = cv2.boundingRect((ink > level).astype(np.uint8))
        inputs.append(_inputs.character_input(ink[y : y + tall, x : x + width] if width else ink))
    yield np.array(inputs, np.float16), np.minimum(np.arange(len(inks)), 11)


def main(kind, count, seed, folder):
    cv2.setNumThreads(1)
    draw = {"layout": layout, "glyphs": glyph_tiles, "characters": characters}[kind]
    rng = np.random.default_rng([int(seed), len(kind)])
    examples = [example for _ in range(int(count)) for example in draw(rng)]
    Path(folder).mkdir(parents=True, exist_ok=True)
    Path(folder, f"{kind}-{seed}.pickle").write_bytes(pickle.dumps(examples))


if __name__ == "__main__":
    main(*sys.argv[1:])
