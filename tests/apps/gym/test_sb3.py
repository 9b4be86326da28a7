import copy

import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import data_equivalence

from deminer import Board, InvalidInput, Level
from tests.apps.gym.extras import need_sb3

need_sb3()

from sb3_contrib import MaskablePPO  # noqa: E402
from sb3_contrib.common.maskable import evaluation, utils  # noqa: E402
from stable_baselines3 import PPO  # noqa: E402
from stable_baselines3.common import env_util, vec_env  # noqa: E402
from stable_baselines3.common.evaluation import evaluate_policy  # noqa: E402

from deminer.gym import MinesweeperEnv  # noqa: E402
from deminer.sb3 import make_vec_env  # noqa: E402

SMALL = {"n_steps": 16, "batch_size": 64, "n_epochs": 1, "policy_kwargs": {"net_arch": [8]}}


def both(level, **options):
    own = env_util.make_vec_env(MinesweeperEnv, 4, seed=3, env_kwargs={"level": level} | options)
    return make_vec_env(level, 4, seed=3, **options), own


def without_masks(infos):
    return [{key: info[key] for key in info if key != "action_mask"} for info in infos]


def play_alike(ours, own, steps=40):
    rng, results = np.random.default_rng(1), [(ours.reset(), own.reset())]
    for _ in range(steps):
        results.append((list(ours.reset_infos), without_masks(own.reset_infos)))
        results.append((utils.get_action_masks(ours), utils.get_action_masks(own)))
        actions = rng.integers(ours.action_space.n, size=4)
        actions[0] = 0  # It wastes its steps until it is truncated.
        *arrays, infos = own.step(actions)
        results.append(pair := (ours.step(actions), (*arrays, without_masks(infos))))
        for game in np.flatnonzero(pair[1][2]):
            mine, theirs = pair[0][3][game], pair[1][3][game]
            assert 0 <= mine["episode"].pop("t") < theirs["episode"].pop("t") + 60
            # Our step also tells what its reset passed over.
            theirs |= {key: n for key, n in own.reset_infos[game].items() if "skipped" in key}
    for pair in results:
        assert data_equivalence(*pair, exact=True)


@pytest.mark.parametrize(
    "options",
    [
        {"rewards": {"progress": 0.3}},
        {"observation": "one-hot", "start": "any", "first_click": (1, 1)},
        {"first_click": "standard", "guesses_only": True, "pad_to": (5, 6)},
        {"observation": "planes", "probabilities": True, "no_guess": True},
    ],
    ids=str,
)
def test_it_gives_what_the_librarys_own_gives(options):
    ours, own = both("5x4/3", **options)
    assert (ours.observation_space, ours.action_space) == (own.observation_space, own.action_space)
    play_alike(ours, own)
    play_alike(copy.deepcopy(ours), own, 5)


def test_seeds_options_and_levels():
    ours, own = both("5x4/3", pad_to=(5, 5), render_mode="rgb_array")
    board = Board([[0, 1, 0], [1, 0, 0]], (0, 0))
    for options in ({"level": "4x4/2"}, [{}, {"board": board}, {"level": "5x5/5"}, {}]):
        for envs in (ours, own):
            assert envs.seed(8) == [8, 9, 10, 11]
            envs.set_options(options)
        play_alike(ours, own, 8)
    ours.set_attr("level", "3x3/2", indices=[1, 3])
    assert [level.mines for level in ours.get_attr("level")] == [2, 2, 5, 2]
    assert ours.get_attr("level", np.int64(3)) == [Level(3, 3, 2)]
    assert ours.get_attr("position") == own.get_attr("position")
    assert np.array_equal(ours.env_method("action_masks", indices=2), ours.action_masks()[2:3])
    assert not ours.has_attr("gravity")
    assert np.array_equal(ours.render(), own.render())


@pytest.mark.parametrize("algorithm", [PPO, MaskablePPO])
def test_the_algorithms_learn_on_it_as_on_the_librarys_own(algorithm):
    models = [
        algorithm("MlpPolicy", envs, seed=1, device="cpu", **SMALL).learn(128)
        for envs in both("4x3/2", observation="planes", first_click="standard")
    ]
    ours, own = (model.policy.parameters_to_vector() for model in models)
    assert np.array_equal(ours, own)
    assert len(models[0].ep_info_buffer) == len(models[1].ep_info_buffer) > 0
    assert models[0].ep_success_buffer == models[1].ep_success_buffer
    evaluate = evaluation.evaluate_policy if algorithm is MaskablePPO else evaluate_policy
    ours, own = (evaluate(model, model.get_env(), 8) for model in models)
    assert ours == own


def test_the_librarys_wrappers_take_it():
    envs = vec_env.VecNormalize(vec_env.VecFrameStack(make_vec_env("2x2/3", 3), 2))
    assert utils.is_masking_supported(envs)
    envs.reset()
    observations, _, dones, infos = envs.step(np.zeros(3, int))
    assert dones.all()
    assert infos[0]["terminal_observation"].shape == observations[0].shape == (2, 4)
    assert utils.get_action_masks(envs).shape == (3, 4)


def test_a_limit_on_steps_is_a_truncation():
    envs = make_vec_env("expert", 2, seed=1, max_episode_steps=2)
    envs.reset()
    first, second = (envs.step(np.zeros(2, int))[3][0] for _ in range(2))
    assert (first["TimeLimit.truncated"], second["TimeLimit.truncated"]) == (False, True)
    assert (second["episode"]["r"], second["episode"]["l"], second["is_success"]) == (0, 2, False)


@pytest.mark.parametrize(
    ("options", "cause"),
    [({"n_envs": 0}, "n_envs"), ({"seed": -1}, "seed"), ({"autoreset_mode": "NextStep"}, "SAME")],
)
def test_bad_arguments(options, cause):
    with pytest.raises(InvalidInput, match=cause):
        make_vec_env("beginner", **options)


def test_bad_calls_change_nothing():
    envs = make_vec_env("beginner", 2)
    with pytest.raises(ResetNeeded):
        envs.step([0, 0])
    envs.reset()
    with pytest.raises(InvalidInput, match="environment 1"):
        envs.step([0, 81])
    with pytest.raises(InvalidInput, match="step_async"):
        envs.step_wait()
    assert envs.action_masks().all()


def test_each_game_has_an_environments_methods():
    ours, own = both("5x5/3")
    for envs in (ours, own):
        assert envs.env_method("set_wrapper_attr", "level", "5x5/4", indices=[1])
        assert [level.mines for level in envs.env_method("get_wrapper_attr", "level")] == [
            3,
            4,
            3,
            3,
        ]
        assert [env.level.mines for env in envs.get_attr("unwrapped")] == [3, 4, 3, 3]
        assert envs.env_method("has_wrapper_attr", "gravity", indices=0) == [False]
    play_alike(ours, own)
    with pytest.raises(InvalidInput, match="reset together"):
        ours.env_method("reset", seed=1)
