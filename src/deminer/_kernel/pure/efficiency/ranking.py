"""Describes each safe move, and scores it. `core/efficiency/ranking.pxd` has the network's plan."""

from functools import reduce
from math import prod
from typing import Final, TypeAlias

import numpy as np
from numpy.typing import NDArray

from deminer._kernel.pure.efficiency.outlook import DIRECTIONS, CellKind, Outlook, Planes
from deminer._kernel.types import Cell
from deminer.errors import InvalidInput

Floats: TypeAlias = NDArray[np.float32]

_PLANES: Final = len(Planes._fields)
_OWN_FEATURES: Final = _PLANES + 4
_MINE_PLANES: Final = 8
_FEATURES: Final = _OWN_FEATURES + 2 * _PLANES + _MINE_PLANES
_SENDERS: Final = CellKind.UNPROVED, CellKind.SAFE_CELL, CellKind.BARE_MINE
_MESSAGE_UNITS, _FIRST_UNITS, _SECOND_UNITS = 24, 48, 24
_SHAPES: Final = (  # The last row of a layer is its bias.
    (len(_SENDERS), _PLANES + 1, _MESSAGE_UNITS),
    (_OWN_FEATURES + 1, _MESSAGE_UNITS),
    (_FEATURES + _MESSAGE_UNITS + 1, _FIRST_UNITS),
    (_FIRST_UNITS + 1, _SECOND_UNITS),
    (_SECOND_UNITS,),
)


class Ranker:
    def __init__(self, weights: Floats) -> None:
        *starts, end = np.cumsum([prod(shape) for shape in _SHAPES])
        if len(weights) != end:
            raise InvalidInput("these weights do not fit the network that ranks clicks")
        self._senders, self._receiver, self._first, self._second, self._output = map(
            np.reshape, np.split(weights, starts), _SHAPES
        )

    def best_candidate(self, outlook: Outlook) -> Cell:
        """Of equals, the first in reading order."""
        cells, scores = self.scores(outlook)
        row, col = cells[scores.argmax()].tolist()
        return row, col

    def scores(self, outlook: Outlook) -> tuple[NDArray[np.intp], Floats]:
        """The candidates, and the score of each."""
        planes, kinds = outlook.survey(), outlook.kinds
        is_chord = (kinds == CellKind.NUMBER) & (planes.safe_around > 1)
        is_candidate = (kinds == CellKind.SAFE_CELL) | (is_chord & (planes.unproved_around == 0))
        rows, cols = np.nonzero(is_candidate)
        values = np.pad(np.stack(planes, axis=2), ((1, 1), (1, 1), (0, 0)))
        kinds = np.pad(kinds, 1)
        # Their axes are the direction, the candidate and the plane.
        near = np.stack([values[rows + down, cols + right] for down, right in DIRECTIONS])
        near_kinds = np.stack([kinds[rows + down, cols + right] for down, right in DIRECTIONS])

        whole = (
            min(outlook.density, 0.5),
            16 / (16 + outlook.unproved_count),
            4 / (4 + outlook.safe_count),
        )
        own = np.column_stack(
            [values[rows + 1, cols + 1], is_chord[rows, cols], np.tile(whole, (len(rows), 1))]
        ).astype(np.float32)
        safe = near * (near_kinds == CellKind.SAFE_CELL)[..., None]
        bare = near[..., :_MINE_PLANES] * (near_kinds == CellKind.BARE_MINE)[..., None]

        received = _affine(self._receiver, own)
        messages = np.zeros((len(DIRECTIONS), *received.shape), np.float32)
        for kind, layer in zip(_SENDERS, self._senders, strict=True):
            senders = np.nonzero(near_kinds == kind)
            messages[senders] = np.maximum(_affine(layer, near[senders]) + received[senders[1]], 0)

        pooled = _in_order(safe), safe.max(axis=0, initial=0), _in_order(bare), _in_order(messages)
        first = np.maximum(_affine(self._first, np.hstack([own, *pooled])), 0)
        second = np.maximum(_affine(self._second, first), 0)
        return np.column_stack([rows, cols]), _in_order((second * self._output).T)


def _affine(layer: Floats, inputs: Floats) -> Floats:
    """A matrix product would add in an order of its own."""
    total = np.tile(layer[-1], (len(inputs), 1))
    for column, weights in zip(inputs.T, layer[:-1], strict=True):
        total += column[:, None] * weights
    return total


def _in_order(terms: Floats) -> Floats:
    total: Floats = reduce(np.add, terms)
    return total
