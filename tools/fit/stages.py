"""The course of a fit, and its checkpoint."""

import json
import math
import pickle
import subprocess
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from deminer._io.atomic import write_whole
from deminer._kernel.core.weights import Weights
from deminer._solver.effort import NETWORKS_VERSION
from tools.compiling import ROOT
from tools.fit.model import PolicyNetwork, ValueNetwork
from tools.fit.play import FIRST_SEED, StageData, play_stage
from tools.fit.quantisation import allow_for_quantisation
from tools.fit.trainer import Trainer

FEWEST_GAMES = 30  # so that each network gets an example


@dataclass(frozen=True)
class Plan:
    stages: int
    games: int = 4000  # in each stage
    seed: int = 0
    rate: float = 4e-3  # the learning rate at first; it falls to a fiftieth
    version: int = NETWORKS_VERSION  # so that no other version's checkpoint is resumed

    def __post_init__(self) -> None:
        if self.stages < 1 or self.games < FEWEST_GAMES:
            raise SystemExit(f"a fit needs a stage, and {FEWEST_GAMES} games in each")

    def rate_at(self, stage: int) -> float:
        return self.rate * (0.51 + 0.49 * math.cos(math.pi * stage / self.stages))


@dataclass
class Fit:
    """All that a checkpoint holds."""

    plan: Plan
    value: Trainer
    policy: Trainer
    weights: dict[str, NDArray[Any]] = field(default_factory=dict)  # quantised, for the next games
    stage: int = 0
    commits: list[str] = field(default_factory=list)

    @classmethod
    def new(cls, plan: Plan) -> "Fit":
        with torch.random.fork_rng():
            torch.manual_seed(plan.seed)
            value = Trainer(ValueNetwork(), epochs=1.5, replay_stages=0)
            policy = Trainer(PolicyNetwork(), epochs=6, replay_stages=15)
        fit = cls(plan, value, policy)
        fit.weights = fit.arrays()
        return fit

    def arrays(self) -> dict[str, NDArray[Any]]:
        return self.value.arrays() | self.policy.arrays()

    def advance(self, last: int) -> Iterator[str]:
        """Report after each stage. The next one's games are played while the networks train."""
        with ThreadPoolExecutor(1) as pool:
            coming = pool.submit(self._play, self.stage, self.weights)
            while self.stage < last:
                data, self.weights = coming.result(), self.arrays()
                if self.stage + 1 < last:
                    coming = pool.submit(self._play, self.stage + 1, self.weights)
                yield self._train(data)

    def _play(self, stage: int, weights: dict[str, NDArray[Any]]) -> StageData:
        rng = np.random.default_rng([self.plan.seed, 1, stage])
        return play_stage(Weights(weights), self.plan.games, rng)

    def _train(self, data: StageData) -> str:
        rng = np.random.default_rng([self.plan.seed, 2, self.stage])
        rate = self.plan.rate_at(self.stage)
        values = allow_for_quantisation(data.values, self.value.average, Weights(self.weights))
        value_loss = self.value.train(values, rate, rng)
        policy_loss = self.policy.train(data.policies, rate, rng)
        largest = max(each.largest_accumulator() for each in (self.value, self.policy))
        self.stage += 1
        return (
            f"stage {self.stage:4}  value loss {value_loss:.5f}  policy loss {policy_loss:.4f}  "
            f"largest accumulator {largest:.1f}  expert wins {data.expert_wins:.1%}"
        )

    def record(self) -> dict[str, Any]:
        return {
            "commits": self.commits,
            "plan": asdict(self.plan),
            "first_board_seed": FIRST_SEED,
            "games_played": self.stage * self.plan.games,
            "value_examples": self.value.example_count,
            "policy_examples": self.policy.example_count,
        }


def run(plan: Plan, output: Path, checkpoint: Path, until: int | None = None) -> None:
    fit = _load(checkpoint) if checkpoint.exists() else Fit.new(plan)
    if fit.plan != plan:
        raise SystemExit(f"{checkpoint} holds a fit by {fit.plan}: remove it, or name another")
    commit = current_commit()
    torch.set_num_threads(1)  # The games have the other core, and the sums keep one order.
    checkpoint.parent.mkdir(parents=True, exist_ok=True)
    for report in fit.advance(plan.stages if until is None else min(plan.stages, until)):
        fit.commits = list(dict.fromkeys([*fit.commits, commit]))
        print(report, f" {time.process_time():.0f} s", flush=True)
        with write_whole(checkpoint) as file:
            pickle.dump(fit, file)
    with write_whole(output) as file:
        record = json.dumps(fit.record())
        np.savez_compressed(file, version=NETWORKS_VERSION, record=record, **fit.arrays())


def _load(checkpoint: Path) -> Fit:
    try:
        return pickle.loads(checkpoint.read_bytes())
    except (ImportError, AttributeError, EOFError, pickle.UnpicklingError):
        raise SystemExit(
            f"{checkpoint} is no checkpoint of this version: remove it, or name another"
        ) from None


def current_commit() -> str:
    command = ["git", "describe", "--always", "--dirty", "--exclude=*"]
    try:
        return subprocess.check_output(command, cwd=ROOT, text=True).strip()
    except (OSError, subprocess.CalledProcessError):
        return "unknown"
