"""The options for training: the single form against `Game`, and the vector form against it."""

import itertools

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence
from gymnasium.vector import AutoresetMode

from deminer import (
    EXPLODED,
    HIDDEN,
    Board,
    Game,
    GameOver,
    GenerationFailed,
    InvalidInput,
    Level,
    analyse,
    generate,
    render,
    simulate,
)
from deminer.gym import PADDING, MinesweeperEnv, MinesweeperVectorEnv

NAME = "deminer/Minesweeper-v0"
OPTIONS = [
    {"level": "5x3/2"},
    {"level": "5x4/3", "first_click": "standard", "start": "opening", "render_mode": "ansi"},
    {"level": "4x1/1", "first_click": (0, 0), "start": "any"},
    {"level": "5x5/4", "guesses_only": True, "observation": "one-hot", "pad_to": (5, 7)},
    {"level": "6x4/4", "guesses_only": True, "first_click": (1, 2), "pad_to": (6, 6)},
    {"level": "4x4/3", "observation": "planes", "probabilities": True, "pad_to": (5, 4)},
    {"level": "5x5/4", "no_guess": True, "first_click": "standard", "observation": "planes"},
    {"level": "5x5/3", "no_guess": True, "pad_to": (6, 6)},
]


def both_forms(mode, **options):
    return [
        gymnasium.make_vec(NAME, 4, autoreset_mode=mode, **options),
        gymnasium.make_vec(NAME, 4, "sync", {"autoreset_mode": mode}, **options),
    ]


def open_safe(game):
    while not game.over and (safe := analyse(game.position).safe):
        for cell in safe:
            if not game.over:
                game.reveal(*cell)
    return game


@pytest.mark.parametrize("options", OPTIONS, ids=str)
def test_gymnasium_finds_nothing_to_warn_of(options):
    check_env(gymnasium.make(NAME, **options))


@pytest.mark.parametrize("mode", AutoresetMode)
@pytest.mark.parametrize("options", OPTIONS, ids=str)
def test_the_vector_form_gives_what_the_sync_form_gives(options, mode):
    ours, sync = both_forms(mode, **options)
    assert ours.metadata["autoreset_mode"] is mode
    assert ours.observation_space == sync.observation_space
    assert ours.action_space == sync.action_space
    results = [(ours.reset(seed=2), sync.reset(seed=2))]
    rng = np.random.default_rng(1)
    for step in range(45):
        actions = rng.integers(ours.single_action_space.n, size=4)
        actions[0] = 0  # It wastes its steps until it is truncated.
        results.append((result := ours.step(actions), sync.step(actions)))
        assert result[0] in ours.observation_space
        chosen, wanted = result[2] | result[3], {}
        if step in (30, 37) and "pad_to" in options and not options.get("no_guess"):
            board = Board.parse("*..*\n....\n*.*.")
            chosen[1], wanted = True, {"level": "4x3/3"} if step == 30 else {"board": board}
        if wanted or (mode is AutoresetMode.DISABLED and chosen.any()):
            pair = [envs.reset(options={"reset_mask": chosen} | wanted) for envs in (ours, sync)]
            assert np.array_equal(pair[0][1]["action_mask"], sync.call("action_masks"))
            pair[0][1]["action_mask"][~chosen] = 0  # Gymnasium leaves these blank.
            results.append(pair)
    assert ours.positions == sync.get_attr("position")
    assert ours.render() == (sync.render() if ours.render_mode else None)
    # Compared only now, so that a result which changed later would show.
    for pair in results:
        assert data_equivalence(*pair, exact=True)


@pytest.mark.parametrize(
    ("level", "pad_to"),
    [
        ("32x32/60", None),
        ("33x9/20", None),
        ("3x33/5", None),
        ("31x2/4", None),
        ("1x32/2", None),
        ("32x1/2", None),
        ("2x2/1", None),
        ("9x9/6", (11, 32)),
        ("9x9/6", (9, 40)),
    ],
)
def test_floods_open_what_a_game_opens(level, pad_to):
    envs = MinesweeperVectorEnv(12, level, pad_to=pad_to, autoreset_mode="Disabled")
    (height, width), rng = envs.level.shape, np.random.default_rng(1)
    observations, _ = envs.reset(seed=0)
    games = [Game(level, seed=seed) for seed in range(12)]
    for _ in range(min(8, height * width - 1)):
        rows, cols = rng.integers(height, size=12), rng.integers(width, size=12)
        observations, _, ended, _, _ = envs.step(rows * observations.shape[2] + cols)
        expected = np.full_like(observations, PADDING)
        for seed, game in enumerate(games):
            game.reveal(rows[seed], cols[seed])
            expected[seed, :height, :width] = game.cells
            assert ended[seed] == game.over
            games[seed] = Game(level, seed=seed) if game.over else game
        assert np.array_equal(observations, expected)
        envs.reset(seed=0, options={"reset_mask": ended})


@pytest.mark.parametrize("start", ["safe", "opening", "any"])
@pytest.mark.parametrize("guesses_only", [False, True])
def test_a_reset_makes_the_first_click_and_counts_what_it_decides(start, guesses_only):
    level = "5x4/3" if guesses_only else "5x3/2"
    env = MinesweeperEnv(level, start=start, first_click=(0, 1), guesses_only=guesses_only)
    indices, passed = itertools.count(), []
    for episode in range(25):
        observation, info = env.reset(seed=None if episode else 3)
        decided = []
        for index in indices:
            game = Game(level, (0, 1), start=start, seed=3, index=index)
            if not (open_safe(game) if guesses_only else game).over:
                break
            decided.append(game.state)
        assert np.array_equal(observation, game.cells)
        assert (info["index"], info["skipped_wins"]) == (index, decided.count("won"))
        assert info.get("skipped_losses", 0) == decided.count("lost")
        passed += decided
    assert "won" in passed
    assert ("lost" in passed) == (start == "any")


@pytest.mark.parametrize("first_click", [None, "standard"])
def test_guesses_only_opens_all_that_is_safe_and_no_more(first_click):
    env = MinesweeperEnv("8x6/10", guesses_only=True, first_click=first_click, pad_to=(7, 9))
    rewards = set()
    for episode in range(12):
        _, info = env.reset(seed=None if episode else 1)
        game = Game("8x6/10", first_click and (0, 0), seed=1, index=info["index"])
        while not open_safe(game).over:
            assert env.position == game.position
            row, col = divmod(int(np.nanargmin(analyse(game.position).probabilities)), 8)
            _, reward, terminated, _, info = env.step(row * 9 + col)
            game.reveal(row, col)
            rewards.add(reward)
        assert env.position == game.position
        assert (terminated, info["is_success"]) == (True, game.state == "won")
    assert rewards == {0.1, 1, -1}


def test_the_skipped_wins_give_the_true_win_rate():
    def safest(position):
        return divmod(int(np.nanargmin(analyse(position).probabilities)), 6)

    env = MinesweeperEnv("6x5/4", first_click="standard", guesses_only=True)
    wins = 0
    for episode in range(15):
        _, info = env.reset(seed=None if episode else 9)
        wins += info["skipped_wins"]
        while "is_success" not in info:
            *_, info = env.step(np.ravel_multi_index(safest(env.position), (5, 6)))
        wins += info["is_success"]
    assert info["index"] >= 15
    assert wins == simulate("6x5/4", info["index"] + 1, strategy=safest, seed=9).wins


def test_a_level_that_the_first_click_always_wins_is_refused():
    envs = MinesweeperVectorEnv(20, "3x1/1", first_click=(0, 1))
    envs.reset(seed=1)
    with pytest.raises(GenerationFailed, match="boards of 3x1/0 in a row"):
        envs.reset(options={"level": "3x1/0"})
    observations, _ = envs.reset(options={"level": "3x1/1"})
    assert observations.tolist() == [[[HIDDEN, 1, HIDDEN]]] * 20


def test_the_planes():
    env = MinesweeperEnv("6x4/5", observation="planes", probabilities=True, pad_to=(5, 8))
    plain = MinesweeperEnv("6x4/5", observation="planes")
    planes, info = env.reset(seed=2)
    env.action_space.seed(1)
    smaller, _ = plain.reset(seed=2)
    while True:
        cells, inside = env.position.cells, planes[:, :4, :6]
        covered, mines = cells == HIDDEN, 5 - (cells == EXPLODED).sum()
        assert (planes.shape, planes.dtype) == ((13, 5, 8), np.float32)
        assert not planes[:, 4:].any()
        assert not planes[:, :, 6:].any()
        assert np.array_equal(inside[:10], [cells == value for value in [*range(9), HIDDEN]])
        assert inside[10].all()
        assert np.allclose(inside[11], covered * mines / covered.sum())
        assert np.allclose(inside[12], np.nan_to_num(analyse(env.position).probabilities))
        assert np.array_equal(smaller, inside[:12])
        if "is_success" in info:
            break
        action = env.action_space.sample(info["action_mask"])
        planes, *_, info = env.step(action)
        smaller, *_ = plain.step(action // 8 * 6 + action % 8)
    assert mines == 4


def test_padding_is_marked_and_masked_and_a_click_on_it_is_wasted():
    env = MinesweeperEnv("3x2/2", pad_to=(3, 4), observation="one-hot")
    planes, info = env.reset(seed=1)
    assert planes.shape == (13, 3, 4)
    assert planes[PADDING].tolist() == [[0, 0, 0, 1], [0, 0, 0, 1], [1, 1, 1, 1]]
    assert np.array_equal(planes[HIDDEN], 1 - planes[PADDING])
    assert np.array_equal(info["action_mask"], planes[HIDDEN].ravel())
    assert [env.step(action)[1] for action in (3, 11, 5)] == [-0.1, -0.1, 0.1]
    assert env.position == Game("3x2/2", (1, 1), seed=1).position
    assert [env.step(3)[3] for _ in range(3)] == [False, False, True]


def test_a_level_holds_until_the_next_and_a_board_for_one_episode():
    env = MinesweeperEnv("beginner", pad_to=(16, 30), first_click="standard", start="opening")
    env.reset(seed=1, options={"level": "expert"})
    assert env.position == Game("expert", (3, 3), start="opening", seed=1).position
    board = generate("8x8/12", (5, 5), seed=7)
    _, info = env.reset(options={"board": board})
    assert (env.position, info["index"]) == (Game(board).position, -1)
    _, info = env.reset()
    assert (env.position.level, info["index"]) == (Level(30, 16, 99), 2)
    env.level = "intermediate"
    assert env.position.level == Level(30, 16, 99)
    env.reset()
    assert env.position == Game("intermediate", (2, 2), start="opening", seed=1, index=3).position


def test_an_autoreset_takes_up_the_level_that_was_set():
    envs = MinesweeperVectorEnv(2, "2x2/3", autoreset_mode=AutoresetMode.SAME_STEP)
    envs.reset(seed=1)
    envs.level = "2x2/1"
    assert envs.step([0, 0])[2].all()
    assert [position.mines for position in envs.positions] == [1, 1]


def test_a_given_start_may_be_a_mask_or_a_game():
    env, mask = MinesweeperEnv("4x1/1"), [[0, 1, 0, 1]]
    assert env.reset(options={"board": mask})[0].tolist() == [[HIDDEN] * 4]
    assert env.step(1)[1] == -1
    game = Game(Board(mask), (0, 0))
    game.flag(0, 2)
    assert env.reset(options={"board": game})[0].tolist() == [[1, HIDDEN, HIDDEN, HIDDEN]]
    assert env.step(2)[1] == 1
    assert not game.over


def test_logic_goes_on_from_a_given_start():
    env, extended = MinesweeperEnv("6x5/7", guesses_only=True), 0
    for seed in range(8):
        board = generate("6x5/7", (0, 0), start="opening", seed=seed)
        if not (game := open_safe(Game(board))).over:
            assert np.array_equal(env.reset(options={"board": board})[0], game.cells)
            extended += game.position != Game(board).position
    assert extended


def test_padded_pictures_have_one_size():
    env = MinesweeperEnv("3x2/1", pad_to=(3, 4), render_mode="rgb_array")
    env.reset(seed=1)
    small = env.render()
    assert np.array_equal(small[:64, :96], render.rgb(env.position))
    env.reset(options={"level": "4x3/1"})
    assert env.render().shape == small.shape


@pytest.mark.parametrize("make", [MinesweeperEnv, MinesweeperVectorEnv])
@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"level": "expert"}, "pad_to"),
        ({"level": "hard"}, "unknown level"),
        ({"level": "4x1/4"}, "all mines"),
        ({"board": generate("beginner", seed=1)}, "pad_to"),
        ({"board": "board.txt"}, "a Board, a mask or a Game"),
        ({"board": [[1, 1, 1, 1]]}, "all mines"),
        ({"board": Game("4x1/1")}, "no mines yet"),
        ({"board": Board([[0, 0, 0, 1]], (0, 0))}, "starts won"),
        ({"board": Board([[0, 0, 0, 1]], (0, 3))}, "starts lost"),
        ({"level": "4x1/2", "board": Board([[0, 1, 0, 0]], (0, 0))}, "without a guess"),
        ("expert", "dict"),
    ],
)
def test_a_bad_reset_changes_nothing(make, options, cause):
    env = make(level="4x1/1", guesses_only=True)
    env.reset(seed=1)
    with pytest.raises(InvalidInput, match=cause):
        env.reset(seed=2, options=options)
    assert (env.level, env.np_random_seed, env.reset()[1]["index"]) == (Level(4, 1, 1), 1, 1)


@pytest.mark.parametrize("make", [gymnasium.make, gymnasium.make_vec])
def test_an_unknown_option_warns(make):
    with pytest.warns(UserWarning, match="'levl'.*level, board") as caught:
        make(NAME).reset(options={"levl": "expert"})
    assert caught[0].filename == __file__


@pytest.mark.parametrize("make", [gymnasium.make, gymnasium.make_vec])
@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"first_click": "corner"}, "'standard'"),
        ({"first_click": (9, 0)}, "outside"),
        ({"first_click": 3}, "pair"),
        ({"guesses_only": True, "no_guess": True}, "no_guess"),
        ({"guesses_only": "no"}, "True or False"),
        ({"probabilities": True}, "planes"),
        ({"pad_to": (8, 30)}, "does not fit"),
        ({"pad_to": 16}, "pair"),
        ({"pad_to": (9.5, 10)}, "whole number"),
        ({"pad_to": (10**6, 10**6)}, "limit"),
    ],
)
def test_bad_options(make, options, cause):
    with pytest.raises(InvalidInput, match=cause):
        make(NAME, **options)


def test_the_mines_need_only_fit_round_the_first_click():
    env = MinesweeperEnv("4x4/10", start="opening", first_click=(0, 0), observation="cells")
    cells, _ = env.reset(seed=1)
    assert cells[0, 0] == 0


def test_without_autoreset_a_finished_game_stops_the_step():
    with pytest.raises(InvalidInput, match="'SameStep'"):
        MinesweeperVectorEnv(autoreset_mode="same")
    envs = MinesweeperVectorEnv(2, "2x1/1", autoreset_mode=AutoresetMode.DISABLED)
    envs.reset(seed=1)
    envs.step([0, 0])
    envs.reset(options={"reset_mask": [True, False]})
    with pytest.raises(GameOver, match="environment 1"):
        envs.step([0, 0])
    assert envs.action_masks()[0].all()
    assert MinesweeperVectorEnv.metadata["autoreset_mode"] is AutoresetMode.NEXT_STEP
