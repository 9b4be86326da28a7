"""The course of a fit, and its checkpoint."""

import json
import math
import pickle
import subprocess
import time
from collections import deque
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from deminer._io.atomic import write_whole
from deminer._kernel.core.weights import Weights
from deminer._solver.effort import NETWORKS_VERSION
from tools.fit.lessons import Batch, Lessons, joined
from tools.fit.model import Network, Policy, Value
from tools.fit.native import ROOT
from tools.fit.optimiser import Optimiser
from tools.fit.play import FIRST_SEED, Harvest, play_stage
from tools.fit.rounding import allow_for_rounding, rounded

BATCH = 256  # lessons
FEWEST_GAMES = 30  # so that each network gets a lesson
SAMPLE = 1000  # lessons, to guide the rounding


@dataclass(frozen=True)
class Plan:
    stages: int
    games: int = 4000  # in each stage
    seed: int = 0
    rate: float = 4e-3  # at first; it falls to a fiftieth
    version: int = NETWORKS_VERSION  # so that no other version's checkpoint is resumed

    def __post_init__(self) -> None:
        if self.stages < 1 or self.games < FEWEST_GAMES:
            raise SystemExit(f"a fit needs a stage, and {FEWEST_GAMES} games in each")

    def rate_at(self, stage: int) -> float:
        return self.rate * (0.51 + 0.49 * math.cos(math.pi * stage / self.stages))


@dataclass
class Student:
    optimiser: Optimiser
    uses: float  # of each lesson
    recent: deque[Lessons]  # by stage
    lesson_count: int = 0
    sample: Batch | None = None

    @classmethod
    def new(cls, network: Network, uses: float, memory: int) -> "Student":
        """It learns from each stage's lessons, and from those of `memory` stages before."""
        return cls(Optimiser(network), uses, deque(maxlen=memory))

    def study(self, fresh: Lessons, rate: float, rng: np.random.Generator) -> float:
        """Returns the mean loss on some of the fresh lessons, from before it saw them."""
        self.sample = next(fresh.batches(1, SAMPLE, rng))
        average = self.optimiser.average
        loss = average.judge(self.sample, average.forward(self.sample))[0] / SAMPLE
        lessons = joined([*self.recent, fresh]) if self.recent else fresh
        for batch in lessons.batches(math.ceil(self.uses * len(fresh) / BATCH), BATCH, rng):
            self.optimiser.step(self.optimiser.network.gradient(batch)[1], rate)
        self.recent.append(fresh)
        self.lesson_count += len(fresh)
        return loss

    def arrays(self) -> dict[str, NDArray[Any]]:
        return rounded(self.optimiser.average, self.sample)


@dataclass
class Fit:
    """All that a checkpoint holds."""

    plan: Plan
    value: Student
    policy: Student
    players: dict[str, NDArray[Any]] = field(default_factory=dict)  # of the stage to come
    stage: int = 0
    commits: list[str] = field(default_factory=list)

    @classmethod
    def new(cls, plan: Plan) -> "Fit":
        rng = np.random.default_rng(plan.seed)
        value, policy = Value.at_random(rng), Policy.at_random(rng)
        fit = cls(plan, Student.new(value, 1.5, 0), Student.new(policy, 6, 15))
        fit.players = fit.arrays()
        return fit

    def arrays(self) -> dict[str, NDArray[Any]]:
        return self.value.arrays() | self.policy.arrays()

    def advance(self, last: int) -> Iterator[str]:
        """Report after each stage. The next one's games are played while this one's are studied."""
        with ThreadPoolExecutor(1) as pool:
            coming = pool.submit(self._play, self.stage, self.players)
            while self.stage < last:
                harvest, self.players = coming.result(), self.arrays()
                if self.stage + 1 < last:
                    coming = pool.submit(self._play, self.stage + 1, self.players)
                yield self._study(harvest)

    def _play(self, stage: int, players: dict[str, NDArray[Any]]) -> Harvest:
        rng = np.random.default_rng([self.plan.seed, 1, stage])
        return play_stage(Weights(players), self.plan.games, rng)

    def _study(self, harvest: Harvest) -> str:
        rng = np.random.default_rng([self.plan.seed, 2, self.stage])
        rate = self.plan.rate_at(self.stage)
        average, players = self.value.optimiser.average, Weights(self.players)
        values = allow_for_rounding(harvest.values, average, players)
        value_loss = self.value.study(values, rate, rng)
        policy_loss = self.policy.study(harvest.policies, rate, rng)
        largest = max(each.optimiser.network.largest_sum() for each in (self.value, self.policy))
        self.stage += 1
        return (
            f"stage {self.stage:4}  value loss {value_loss:.5f}  policy loss {policy_loss:.4f}  "
            f"largest sum {largest:.1f}  expert wins {harvest.expert_wins:.1%}"
        )

    def record(self) -> dict[str, Any]:
        return {
            "commits": self.commits,
            "plan": asdict(self.plan),
            "first_board_seed": FIRST_SEED,
            "games_played": self.stage * self.plan.games,
            "value_lessons": self.value.lesson_count,
            "policy_lessons": self.policy.lesson_count,
        }


def run(plan: Plan, output: Path, checkpoint: Path, until: int | None = None) -> None:
    fit = pickle.loads(checkpoint.read_bytes()) if checkpoint.exists() else Fit.new(plan)
    if fit.plan != plan:
        raise SystemExit(f"{checkpoint} holds a fit by {fit.plan}: remove it, or name another")
    commit = current_commit()
    checkpoint.parent.mkdir(parents=True, exist_ok=True)
    for report in fit.advance(plan.stages if until is None else min(plan.stages, until)):
        fit.commits = list(dict.fromkeys([*fit.commits, commit]))
        print(report, f" {time.process_time():.0f} s", flush=True)
        with write_whole(checkpoint) as file:
            pickle.dump(fit, file)
    with write_whole(output) as file:
        record = json.dumps(fit.record())
        np.savez_compressed(file, version=NETWORKS_VERSION, record=record, **fit.arrays())


def current_commit() -> str:
    command = ["git", "describe", "--always", "--dirty", "--exclude=*"]
    try:
        return subprocess.check_output(command, cwd=ROOT, text=True).strip()
    except (OSError, subprocess.CalledProcessError):
        return "unknown"
