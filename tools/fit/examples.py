"""Training examples from self-play, and batches of them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from types import SimpleNamespace

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from tools.fit.native import selfplay

SIZES = SimpleNamespace(**selfplay.SIZES)


@dataclass(frozen=True)
class Batch:
    """The cells of all the examples lie in one sequence."""

    # By cell
    sparse: Tensor
    dense: Tensor
    example: Tensor  # that the cell belongs to
    candidates: Tensor
    # By ordered pair of neighbouring cells
    senders: Tensor
    receivers: Tensor
    # By example
    board: Tensor
    targets: Tensor
    weights: Tensor


@dataclass(frozen=True)
class Examples:
    starts: NDArray[np.int64]  # Example `i` has the cells from `starts[i]` up to `starts[i + 1]`.
    cells: NDArray[np.void]  # the core's CellFeatures
    candidates: NDArray[np.float32]  # policy only, by cell: relative safety, target probability
    board: NDArray[np.float32]
    targets: NDArray[np.float32]  # value only
    weights: NDArray[np.float32]  # in the loss

    def __len__(self) -> int:
        return len(self.weights)

    def pick(self, picks: NDArray[np.int64]) -> Batch:
        sizes = self.starts[picks + 1] - self.starts[picks]
        example = np.repeat(np.arange(len(picks)), sizes)
        first = (sizes.cumsum() - sizes)[example]
        rows = self.starts[picks][example] + np.arange(len(example)) - first
        cells = self.cells.take(rows)
        neighbours = cells["neighbours"].ravel()
        pairs = np.flatnonzero(neighbours != 0)
        receivers = pairs // 8
        arrays = (
            cells["sparse"].astype(np.int32),
            cells["dense"] / np.float32(SIZES.activation_scale),
            example,
            self.candidates[rows] if len(self.candidates) else self.candidates.copy(),
            first[receivers] + neighbours[pairs] - 1,
            receivers,
            self.board[picks],
            self.targets[picks],
            self.weights[picks],
        )
        return Batch(*map(torch.from_numpy, arrays))

    def batches(self, count: int, size: int, rng: np.random.Generator) -> Iterator[Batch]:
        """Shuffled anew for each epoch."""
        epochs = -(-count * size // len(self))
        order = np.concatenate([rng.permutation(len(self)) for _ in range(epochs)])
        return map(self.pick, order[: count * size].reshape(count, size))


def joined(parts: Sequence[Examples]) -> Examples:
    arrays = {
        field.name: np.concatenate([getattr(part, field.name) for part in parts])
        for field in fields(Examples)
    }
    sizes = np.concatenate([[0], *(np.diff(part.starts) for part in parts)])
    return Examples(**arrays | {"starts": sizes.cumsum()})
