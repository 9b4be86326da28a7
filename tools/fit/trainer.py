"""Trains one network, stage after stage."""

import copy
import math
from collections import deque
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from tools.fit.examples import Batch, Examples, joined
from tools.fit.model import Network
from tools.fit.optimiser import Soap
from tools.fit.quantisation import quantised

BATCH_SIZE = 256  # examples
CALIBRATION_SIZE = 1000
WARM_UP = 200  # steps
STEPS_FOR_AN_AVERAGE = 8


class Trainer:
    def __init__(self, network: Network, epochs: float, replay_stages: int) -> None:
        """A stage takes `epochs` times as many examples as it made, from its own and from those
        of the `replay_stages` before it.
        """
        self.network, self.optimiser, self.epochs = network, Soap(network), epochs
        self.average = copy.deepcopy(network).requires_grad_(False)  # The moving average plays.
        self.replay_buffer: deque[Examples] = deque(maxlen=replay_stages)
        self.example_count = 0
        self.calibration: Batch | None = None  # some of the last stage's examples

    def train(self, fresh: Examples, learning_rate: float, rng: np.random.Generator) -> float:
        """Returns the mean loss on some of the fresh examples, from before it saw them."""
        self.calibration = next(fresh.batches(1, CALIBRATION_SIZE, rng))
        loss = self.average.loss(self.calibration, self.average(self.calibration)[0])
        examples = joined([*self.replay_buffer, fresh]) if self.replay_buffer else fresh
        steps = math.ceil(self.epochs * len(fresh) / BATCH_SIZE)
        for batch in examples.batches(steps, BATCH_SIZE, rng):
            self._step(batch, learning_rate)
        self.replay_buffer.append(fresh)
        self.example_count += len(fresh)
        return loss.item() / CALIBRATION_SIZE

    def arrays(self) -> dict[str, NDArray[Any]]:
        return quantised(self.average, self.calibration)

    def largest_accumulator(self) -> float:
        return max(each.abs().max().item() for each in self.average(self.calibration)[1])

    def _step(self, batch: Batch, learning_rate: float) -> None:
        self.network.zero_grad()
        self.network.objective(batch).backward()
        steps = self.optimiser.steps + 1
        self.optimiser.step(learning_rate * min(steps / WARM_UP, 1))
        self.network.clip_weights()
        if steps % STEPS_FOR_AN_AVERAGE == 0:
            with torch.no_grad():
                pairs = zip(self.average.parameters(), self.network.parameters(), strict=True)
                for average, latest in pairs:
                    average.lerp_(latest, max(40 / (40 + steps), 0.01))
