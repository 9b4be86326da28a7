"""Runs the three small networks, which tools/screenshot fits to pictures that it draws."""

from functools import cache
from importlib.resources import files
from typing import Final

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from deminer._io.screenshot import _inputs
from deminer._io.screenshot._inputs import DILATIONS, LAYOUT_SIDE, Place
from deminer._io.screenshot._lattice import Floats, Lattice, Pixels, rectify
from deminer.errors import BackendUnavailable

FILE: Final = "screenshot.npz"
VERSION: Final = 1
_BATCH: Final = 48  # tiles at a time, which keeps the work in the processor's cache


def layout(picture: Pixels, lattice: Lattice) -> tuple[Floats, Floats]:
    """For each cell the log chance of each `Place`, and how far down and across, in cells, the
    board's own cell lies from it."""
    sheet = rectify(picture, lattice, LAYOUT_SIDE)
    pixels, differences = _inputs.layout_inputs(sheet, *_inputs.in_view(picture, lattice))
    state = _relu(_layer("layout.pixels", pixels[None], 2, 1))
    state = _layer("layout.cells", state, 4, 1) + _layer("layout.differences", differences[None])
    state = _relu(state)
    for block, dilation in enumerate(DILATIONS):
        inner = _layer(f"layout.near{block}", state, 1, dilation, dilation)
        for name, axes in (("row", (2,)), ("column", (1,)), ("whole", (1, 2))):
            inner += _layer(f"layout.{name}{block}", state.mean(axes, keepdims=True))
        state += _layer(f"layout.mix{block}", _relu(inner))
    out = _layer("layout.out", state)[0]
    return log_chances(out[..., : len(Place)]), out[..., len(Place) :] / 10


def glyphs(tiles: Pixels) -> Floats:
    """For each tile the log chance of each digit and `Glyph`."""
    parts = (_inputs.glyph_inputs(tiles[at : at + _BATCH]) for at in range(0, len(tiles), _BATCH))
    return np.concatenate([_classify("glyphs", ("first", "second", "third"), p) for p in parts])


def characters(squares: Floats) -> Floats:
    """For each square of ink the log chance of each of `CHARACTERS`."""
    return _classify("characters", ("first", "second"), squares)


def log_chances(logits: Floats) -> Floats:
    shifted = logits - logits.max(-1, keepdims=True)
    return np.asarray(shifted - np.log(np.exp(shifted).sum(-1, keepdims=True)))


def _classify(network: str, halvings: tuple[str, ...], values: Floats) -> Floats:
    for name in halvings:
        values = _relu(_layer(f"{network}.{name}", values, 2, 1))
    values = _relu(_layer(f"{network}.dense", values))
    return log_chances(_layer(f"{network}.out", values)[:, 0, 0])


def _layer(name: str, values: Floats, stride: int = 1, pad: int = 0, dilation: int = 1) -> Floats:
    """A convolution of `(count, height, width, channels)` values."""
    kernel, bias = _weights()[name], _weights()[f"{name}.bias"]
    if pad:
        count, height, width, channels = values.shape
        padded = np.zeros((count, height + 2 * pad, width + 2 * pad, channels), np.float32)
        padded[:, pad:-pad, pad:-pad] = values
        values = padded
    if len(kernel) > 1:
        span = (len(kernel) - 1) * dilation + 1
        windows = sliding_window_view(values, (span, span), (1, 2))
        values = np.moveaxis(windows[:, ::stride, ::stride, :, ::dilation, ::dilation], 3, 5)
    matrix = kernel.reshape(-1, len(bias))
    out: Floats = values.reshape(-1, len(matrix)) @ matrix
    out += bias
    return out.reshape(*values.shape[:3], -1)


def _relu(values: Floats) -> Floats:
    return np.maximum(values, 0, out=values)


@cache
def _weights() -> dict[str, Floats]:
    with (files(__package__) / FILE).open("rb") as file, np.load(file) as stored:
        if stored["version"] != VERSION:
            raise BackendUnavailable(f"{FILE} is not of version {VERSION}: install deminer again")
        return {name: np.ascontiguousarray(stored[name], np.float32) for name in stored.files}
