import copy
import pickle

import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence

from deminer.gym import MinesweeperEnv, MinesweeperVectorEnv


def future(name, env):
    if "unstarted" in name:
        env.reset(seed=5)
    steps = []
    for step in range(20):
        actions = (np.arange(6) + 7 * step) % 20
        steps.append(env.step(actions if "vector" in name else actions[0]))
        if "vector" not in name and any(steps[-1][2:4]):
            env.reset()
    return steps


@pytest.mark.parametrize("name", ["single", "vector", "unstarted single", "unstarted vector"])
def test_a_pickled_environment_goes_on_as_the_first_does(name):
    env = MinesweeperVectorEnv(6, "5x4/3") if "vector" in name else MinesweeperEnv("5x4/3")
    if "unstarted" not in name:
        env.reset(seed=2)
        future(name, env)
    protocols = range(pickle.HIGHEST_PROTOCOL + 1)
    twins = [copy.deepcopy(env), *(pickle.loads(pickle.dumps(env, each)) for each in protocols)]
    expected = future(name, env)
    for twin in twins:
        assert data_equivalence(future(name, twin), expected, exact=True)


def test_a_pickle_may_lie_in_memory_that_is_read_only():
    envs = MinesweeperVectorEnv(6, "5x4/3", first_click="standard", guesses_only=True)
    envs.reset(seed=1)
    buffers = []
    stored = pickle.dumps(envs, 5, buffer_callback=buffers.append)
    twin = pickle.loads(stored, buffers=[bytes(buffer) for buffer in buffers])
    assert data_equivalence(future("vector", twin), future("vector", envs), exact=True)
