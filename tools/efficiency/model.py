"""The network of `core/efficiency/ranking.pxd`, in PyTorch."""

from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from tools.compiling import compiled

detours = compiled(Path(__file__).with_name("detours.pyx"))
SIZES: dict[str, int] = detours.SIZES

_OUTPUT_SCALE = 0.25  # clicks


class WhitenedLayer(nn.Linear):
    """It learns on decorrelated inputs. The core gets one matrix, with the whitening folded in."""

    mean: Tensor
    whitening: Tensor

    def __init__(self, inputs: int, units: int) -> None:
        super().__init__(inputs, units)
        self.register_buffer("mean", torch.zeros(inputs))
        self.register_buffer("whitening", torch.eye(inputs))

    def whiten(self, sample: Tensor) -> None:
        """For as many of the first inputs as the sample has."""
        count, spread = sample.shape[1], sample.std(0) + 0.02
        variances, axes = torch.linalg.eigh(torch.cov((sample / spread).T))
        self.mean[:count] = sample.mean(0)
        self.whitening[:count, :count] = axes * (variances + 0.1) ** -0.5 @ axes.T / spread[:, None]

    def folded(self) -> Tensor:
        weights = self.whitening @ self.weight.T
        return torch.vstack([weights, self.bias - self.mean @ weights])

    def forward(self, input: Tensor) -> Tensor:
        weights = self.folded()
        return torch.addmm(weights[-1], input, weights[:-1])


class RankingNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        message = SIZES["message"]
        self.senders = [WhitenedLayer(SIZES["planes"], message) for _ in range(SIZES["senders"])]
        self.receiver = WhitenedLayer(SIZES["own"], message)
        self.first = WhitenedLayer(SIZES["features"] + message, SIZES["first"])
        self.second = WhitenedLayer(SIZES["first"], SIZES["second"])
        self.output = nn.Parameter(torch.randn(SIZES["second"]) / 5)
        self.layers = nn.ModuleList([*self.senders, self.receiver, self.first, self.second])

    def whiten(self, features: Tensor, neighbours: Tensor, senders: Tensor) -> None:
        self.receiver.whiten(features[:, : SIZES["own"]])
        self.first.whiten(features)
        self.first.mean[SIZES["features"] :] = 1
        for kind, layer in enumerate(self.senders):
            layer.whiten(neighbours[senders == kind])

    def forward(self, features: Tensor, neighbours: Tensor, senders: Tensor) -> Tensor:
        own = self.receiver(features[:, : SIZES["own"]])
        messages = torch.zeros_like(own)
        for kind, layer in enumerate(self.senders):
            rows, directions = torch.nonzero(senders == kind, as_tuple=True)
            sent = layer(neighbours[rows, directions]) + own.index_select(0, rows)
            messages = messages.index_add(0, rows, sent.relu())
        first = self.first(torch.hstack([features, messages])).relu()
        scores: Tensor = self.second(first).relu() @ self.output * _OUTPUT_SCALE
        return scores

    def weights(self) -> NDArray[np.float32]:
        """As the core's `Ranker` holds them."""
        with torch.no_grad():
            layers = [*self.senders, self.receiver, self.first, self.second]
            parts = [layer.folded().ravel() for layer in layers]
            return torch.cat([*parts, self.output * _OUTPUT_SCALE]).numpy()
