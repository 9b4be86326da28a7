import copy
import importlib
import pickle
import sys
from collections import deque

import gymnasium
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env, data_equivalence
from gymnasium.vector import AutoresetMode

from deminer import EXPLODED, HIDDEN, Game, GameOver, InvalidInput, analyse, generate, render
from deminer.gym import MinesweeperVectorEnv

NAME = "deminer/Minesweeper-v0"


def both_forms(**options):
    return [
        gymnasium.make_vec(NAME, num_envs=5, vectorization_mode=mode, **options)
        for mode in (None, "sync")
    ]


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"observation": "one-hot", "level": "7x3/4", "start": "any"},
        {"no_guess": True, "render_mode": "ansi"},
        {"level": "1x1/0", "render_mode": "rgb_array"},
    ],
)
def test_gymnasium_finds_nothing_to_warn_of(options):
    check_env(gymnasium.make(NAME, **options))


@pytest.mark.parametrize("options", [{}, {"start": "opening"}, {"no_guess": True}])
def test_episode_k_is_board_k(options):
    env = gymnasium.make(NAME, level="8x5/6", **options)
    for index in range(4):
        env.reset(seed=None if index else 11)
        board = generate("8x5/6", (index, 6), seed=11, index=index, **options)
        observation, *_ = env.step(index * 8 + 6)
        assert np.array_equal(observation, Game(board).cells)
        assert env.position == Game(board).position


def test_a_fresh_seed_is_reported():
    env = gymnasium.make(NAME)
    env.reset()
    assert np.array_equal(env.step(0)[0], Game("beginner", (0, 0), seed=env.np_random_seed).cells)


@pytest.mark.parametrize("rewards", [None, {"win": 7, "wasted": -3}])
def test_each_kind_of_step_has_its_reward(rewards):
    paid = {"win": 1, "loss": -1, "progress": 0.1, "wasted": -0.1} | (rewards or {})
    env = gymnasium.make(NAME, level="3x2/4", rewards=rewards)
    mask = generate("3x2/4", (0, 0), seed=1).mask.ravel()
    for last, event in ((np.flatnonzero(~mask)[1], "win"), (mask.argmax(), "loss")):
        env.reset(seed=1)
        first, again, end = env.step(0), env.step(0), env.step(last)
        assert first[1:4] == (paid["progress"], False, False)
        assert again[1:4] == (paid["wasted"], False, False)
        assert np.array_equal(first[0], again[0])
        assert "is_success" not in again[4]
        assert (*end[1:4], end[4]["is_success"]) == (paid[event], True, False, event == "win")
        assert (end[0].flat[last] == EXPLODED) == (event == "loss")
        with pytest.raises(GameOver):
            env.step(0)


def test_an_episode_is_truncated_after_a_step_for_each_cell():
    env = gymnasium.make(NAME, level="3x2/4")
    env.reset(seed=1)
    steps = [env.step(0) for _ in range(6)]
    assert [step[2:4] for step in steps] == [(False, False)] * 5 + [(False, True)]
    assert steps[-1][4]["is_success"] is False
    with pytest.raises(GameOver):
        env.step(0)


def test_masks_planes_and_pictures_show_the_position():
    env = gymnasium.make(NAME, level="8x5/9", observation="one-hot", render_mode="ansi")
    env.reset(seed=2)
    terminated, info = False, {"action_mask": None}
    while not terminated:
        planes, _, terminated, _, info = env.step(env.action_space.sample(info["action_mask"]))
        cells = env.position.cells
        assert all(np.array_equal(planes[value], cells == value) for value in range(EXPLODED, 9))
        assert (info["action_mask"].dtype, env.action_masks().dtype) == (np.int8, bool)
        assert np.array_equal(info["action_mask"], cells.ravel() == HIDDEN)
        assert np.array_equal(env.action_masks(), cells.ravel() == HIDDEN)
        assert env.render() == render.text(env.position)


def test_logic_alone_wins_a_no_guess_episode():
    env = gymnasium.make(NAME, level="8x8/14", no_guess=True)
    env.reset(seed=3)
    *_, info = env.step(9)
    while "is_success" not in info:
        row, col = analyse(env.position).safe[0]
        *_, info = env.step(row * 8 + col)
    assert info["is_success"]


@pytest.mark.parametrize(
    "options",
    [
        {"level": "5x3/2"},
        {"level": "4x1/1", "start": "any", "rewards": {"loss": -5, "progress": 0}},
        {"level": "1x1/0"},
        {"level": "30x16/40", "start": "opening", "observation": "one-hot"},
        {"level": "5x5/4", "no_guess": True, "logic": "single", "render_mode": "ansi"},
    ],
)
def test_the_vector_form_gives_what_the_sync_form_gives(options):
    ours, sync = both_forms(**options)
    assert isinstance(ours, MinesweeperVectorEnv)
    assert ours.metadata["autoreset_mode"] is AutoresetMode.NEXT_STEP
    assert ours.action_space == sync.action_space
    assert ours.observation_space == sync.observation_space
    rng, results = np.random.default_rng(1), []
    for seed in (7, None, [3, None, 2**64 - 1, 0, None]):
        results.append((ours.reset(seed=seed), sync.reset(seed=seed)))
        for _ in range(40):
            actions = rng.integers(ours.level.cells, size=5)
            actions[0] = 0  # It wastes its steps until it is truncated.
            results.append((ours.step(actions), sync.step(actions)))
        assert np.array_equal(ours.action_masks(), sync.call("action_masks"))
        assert ours.render() == (sync.render() if ours.render_mode else None)
    # Compared only now, so that a result which changed later would show.
    assert all(data_equivalence(*pair, exact=True) for pair in results)


def test_the_vector_form_resets_just_the_chosen_games():
    seen = []
    for envs in both_forms(level="expert"):
        envs.reset(seed=1)
        envs.step(np.arange(5))
        observations, info = envs.reset(options={"reset_mask": np.arange(5) % 2 == 0})
        seen.append((observations, info["_action_mask"], envs.step(np.arange(5))))
    assert data_equivalence(*seen, exact=True)


def test_the_vector_form_takes_a_shorter_limit_on_steps():
    for envs in both_forms(level="expert", max_episode_steps=2):
        envs.reset(seed=1)
        assert [envs.step([0] * 5)[3].all() for _ in range(5)] == [False, True, False, False, True]


def test_a_view_of_an_old_result_never_changes():
    envs = both_forms(level="expert")[0]
    envs.reset(seed=1)
    kept = []
    for action in range(9):
        observations, *_, info = envs.step([action] * 5)
        view = (observations[2].T, memoryview(observations), info["action_mask"][1:])[action % 3]
        kept.append((view, np.array(view)))
    assert all(np.array_equal(view, before) for view, before in kept)


def test_a_callers_writes_do_not_reach_the_games():
    ours, sync = both_forms(level="4x4/5")
    ours.reset(seed=1)
    sync.reset(seed=1)
    for action in range(16):
        *arrays, info = result = ours.step([action] * 5)
        assert data_equivalence(result, sync.step([action] * 5), exact=True)
        for array in (*arrays, *info.values()):
            array[:] = 1


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_goes_on_alike(clone):
    for env, first, second in ((gymnasium.make(NAME), 0, 80), (both_forms()[0], [0] * 5, [80] * 5)):
        env.reset(seed=4)
        env.step(first)
        assert data_equivalence(clone(env).step(second), env.step(second), exact=True)


@pytest.mark.parametrize("make", [gymnasium.make, gymnasium.make_vec])
@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"level": "hard"}, "unknown level"),
        ({"level": "2x2/4", "start": "any"}, "all mines"),
        ({"level": "4x4/8", "start": "opening"}, "only 7 cells"),
        ({"level": "2000x2000/1"}, "limit"),
        ({"no_guess": True, "start": "safe"}, "opening"),
        ({"observation": "pixels"}, "observation"),
        ({"rewards": {"lose": -1}}, "'lose'"),
        ({"rewards": {"win": float("nan")}}, "finite"),
        ({"rewards": [1]}, "dict"),
    ],
)
def test_bad_options(make, options, cause):
    with pytest.raises(InvalidInput, match=cause):
        make(NAME, **options)


@pytest.mark.parametrize("action", [-1, 81, 2**64 - 1, 1.0, True, "3", None, (1, 2)])
def test_a_bad_action_changes_nothing(action):
    env, envs = gymnasium.make(NAME), gymnasium.make_vec(NAME, num_envs=2)
    for each, move in ((env, action), (envs, [action, action])):
        each.reset(seed=1)
        with pytest.raises(InvalidInput, match="action"):
            each.step(move)
        assert each.action_masks().all()


@pytest.mark.parametrize(
    "seed",
    [
        np.arange(3, 8),
        np.arange(3, 8, dtype=np.uint64),
        np.array([3, 4, 5, 6, 7], object),
        range(3, 8),
        deque(range(3, 8)),
        np.int32(3),
        np.array(3),
    ],
    ids=repr,
)
def test_seeds_may_come_in_any_container(seed):
    ours, sync = both_forms()
    ours.reset(seed=seed)
    sync.reset(seed=3)
    assert data_equivalence(ours.step([40] * 5), sync.step([40] * 5), exact=True)


@pytest.mark.parametrize(
    "actions",
    [range(5), np.arange(5).astype(object), [np.uint64(0), 1, 2, 3, 4], np.arange(5, dtype=">u2")],
    ids=repr,
)
def test_actions_may_come_in_any_container(actions):
    ours, sync = both_forms(max_episode_steps=-1)
    ours.reset(seed=3)
    sync.reset(seed=3)
    assert data_equivalence(ours.step(actions), sync.step(actions), exact=True)


def test_an_ignored_action_may_be_anything():
    for envs in both_forms(level="1x1/0"):
        envs.reset(seed=1)
        envs.step([0] * 5)
        assert not envs.step([None, -1, 7, 0.5, 0])[1].any()


@pytest.mark.parametrize(
    "seed",
    [-1, 2**64 - 1, [1], [1, 2.5], "7", "78", b"78", {1, 2}, np.ones(2), np.eye(2, dtype=int)],
)
def test_bad_seeds_for_the_vector_form(seed):
    with pytest.raises(InvalidInput, match="seed"):
        gymnasium.make_vec(NAME, num_envs=2).reset(seed=seed)


def test_a_step_needs_a_reset_first():
    for env, action in ((gymnasium.make(NAME), 0), (gymnasium.make_vec(NAME), [0])):
        with pytest.raises(ResetNeeded):
            env.step(action)


def test_without_stable_baselines3_the_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "stable_baselines3", None)
    for name in ("deminer.sb3", "deminer._apps.gym.sb3"):
        monkeypatch.delitem(sys.modules, name, raising=False)
    with pytest.raises(ImportError, match=r"\[sb3\]"):
        importlib.import_module("deminer.sb3")
