"""The fit of the networks, on a tiny scale."""

import json
import shutil
from dataclasses import replace

import numpy as np
import pytest

import deminer
from deminer._solver.effort import read_networks, read_weights

pytest.importorskip("Cython")
if deminer.BACKEND != "native" or not shutil.which("cc"):
    pytest.skip("needs the compiled core and a C compiler", allow_module_level=True)

from deminer._kernel.core.weights import Weights
from tools.fit.model import Policy, Value
from tools.fit.native import compiled
from tools.fit.play import play_stage
from tools.fit.rounding import allow_for_rounding
from tools.fit.stages import Fit, Plan, Student, run

STUDENTS = pytest.mark.parametrize("name", ["value", "policy"])


@pytest.fixture(scope="module")
def fit():
    result = Fit.new(Plan(stages=4, games=500, rate=0.02))
    assert len(list(result.advance(4))) == 4
    return result


@pytest.fixture(scope="module")
def unseen():
    return shipped_lessons(100, np.random.default_rng(1))


def shipped_lessons(games, rng):
    """Lessons from the shipped networks, by the name of the student that they are for."""
    harvest = play_stage(read_weights(), games, rng)
    return {"value": harvest.values, "policy": harvest.policies}


def loss(network, batch):
    return network.judge(batch, network.forward(batch))[0]


def slope(network, batch, layer, direction, step):
    weights, change = network.weights, (step * direction).astype(np.float32)
    above, below = (
        loss(type(network)(weights | {layer: weights[layer] + each}), batch)
        for each in (change, -change)
    )
    return (above - below) / (2 * step)


@STUDENTS
def test_the_gradients_are_the_slopes_of_the_loss(fit, unseen, name):
    rng, fitted = np.random.default_rng(2), getattr(fit, name).optimiser.average
    batch = next(unseen[name].batches(1, 200, rng))
    slopes = fitted.gradient(batch)[1]
    assert slopes.keys() == fitted.weights.keys()
    for layer, weights in fitted.weights.items():
        size = float(np.linalg.norm(slopes[layer]))
        assert size > 0
        for direction in (rng.normal(size=weights.shape), slopes[layer] / size):
            expected = float(np.vdot(slopes[layer], direction))
            # A long step may cross a unit's kink, and a short one be lost in rounding.
            found = [slope(fitted, batch, layer, direction, step) for step in (1e-4, 3e-5, 1e-5)]
            assert np.median(found) == pytest.approx(expected, abs=0.03 * size), layer


def test_self_play_teaches_the_value(fit, unseen):
    batch = unseen["value"].pick(np.arange(len(unseen["value"])))
    before, after = (each.value.optimiser.average for each in (Fit.new(fit.plan), fit))
    assert loss(after, batch) < 0.9 * loss(before, batch)
    assert np.corrcoef(after.forward(batch), batch.targets)[0, 1] > 0.5


@pytest.mark.parametrize(
    ("network", "uses", "games", "share_left"), [(Value, 4, 300, 0.25), (Policy, 20, 800, 0.8)]
)
def test_a_network_learns_from_a_good_search(unseen, network, uses, games, share_left):
    rng, lessons = np.random.default_rng(3), unseen[network.name]
    batch = lessons.pick(np.arange(len(lessons)))
    student = Student.new(network.at_random(rng), uses=uses, memory=0)
    before = loss(student.optimiser.average, batch)
    student.study(shipped_lessons(games, rng)[network.name], 0.01, rng)
    assert loss(student.optimiser.average, batch) < share_left * before


@STUDENTS
def test_the_core_plays_the_networks_that_were_fitted(fit, unseen, name):
    lessons, network = unseen[name], getattr(fit, name).optimiser.average
    expected = network.forward(lessons.pick(np.arange(len(lessons))))
    if name == "value":
        expected = 1 / (1 + np.exp(-expected))
    found = compiled("fit_selfplay").replay(Weights(fit.arrays()), lessons)
    assert np.abs(found - expected).mean() < 0.05 * expected.std()


def test_the_targets_move_against_an_error_of_the_rounded_network(fit, unseen):
    lessons, network, arrays = unseen["value"], fit.value.optimiser.average, fit.arrays()
    lift = 0.1 * np.sign(network.weights["last"])
    flatterer = Weights(arrays | {"value.tail_bias": arrays["value.tail_bias"] + lift})
    before = compiled("fit_selfplay").replay(Weights(arrays), lessons)
    flattery = compiled("fit_selfplay").replay(flatterer, lessons) - before
    honest, lowered = (
        allow_for_rounding(lessons, network, each).targets for each in (Weights(arrays), flatterer)
    )
    assert flattery.mean() > 0.002
    np.testing.assert_allclose(lowered, honest - flattery, atol=1e-6)
    assert np.abs(honest - lessons.targets).mean() < 0.01


def test_a_fit_studies_the_moved_targets(monkeypatch):
    def all_won(lessons, network, players):
        return replace(lessons, targets=np.ones_like(lessons.targets))

    monkeypatch.setattr("tools.fit.stages.allow_for_rounding", all_won)
    fit = Fit.new(Plan(stages=1, games=40))
    list(fit.advance(1))
    assert (fit.value.sample.targets == 1).all()


def test_a_stopped_fit_resumes_to_the_same_weights(tmp_path):
    plan = Plan(stages=3, games=80)
    run(plan, tmp_path / "whole.npz", tmp_path / "whole.pickle")
    run(plan, tmp_path / "early.npz", tmp_path / "stopped.pickle", until=1)
    run(plan, tmp_path / "resumed.npz", tmp_path / "stopped.pickle")
    whole, early, resumed = (
        read_networks(tmp_path / f"{name}.npz") for name in ("whole", "early", "resumed")
    )
    assert not np.array_equal(whole["value.tags"], early["value.tags"])
    np.testing.assert_equal(resumed, whole)
    assert json.loads(str(whole["record"]))["games_played"] == 240
    with pytest.raises(SystemExit, match="holds a fit by"):
        run(Plan(stages=4, games=30), tmp_path / "other.npz", tmp_path / "stopped.pickle")
