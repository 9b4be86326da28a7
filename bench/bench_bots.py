"""The environments, `sample`, and a run on Dask."""

import logging
import os
import time
from functools import partial

import numpy as np

from bench.positions import positions_from_play
from bench.races import Peer, Race, Work, timed
from bench.table import Row, duration
from deminer import LEVELS, simulate
from deminer.sampling import sample

EXPERT = LEVELS["expert"]
ENVIRONMENTS, STEPS = 1024, 20
LONE_CLICKS = 2000


def random_covered(covered, rng):
    """A uniform choice of each row's covered cells: draw, and draw again where it is open."""
    actions = rng.integers(covered.shape[1], size=len(covered))
    again = np.arange(len(covered))
    while len(again := again[covered[again, actions[again]] == 0]):
        actions[again] = rng.integers(covered.shape[1], size=len(again))
    return actions


def own_batch():
    """The agent's time and that of resets are counted, but a step that only resets is no click."""
    import gymnasium

    import deminer.gym  # noqa: F401

    envs = gymnasium.make_vec("deminer/Minesweeper-v0", num_envs=ENVIRONMENTS, level=EXPERT)

    def start():
        return envs.reset(seed=1)[1], np.random.default_rng(1)

    def play(started):
        (info, rng), clicks, over = started, 0, False
        for _ in range(STEPS):
            clicks += ENVIRONMENTS - np.count_nonzero(over)
            _, _, ended, cut, info = envs.step(random_covered(info["action_mask"], rng))
            over = ended | cut
        return clicks

    return Work(play, play(start()), fresh=start)


def popgym_env():
    from popgym.envs.minesweeper import MineSweeper

    env = MineSweeper("hard")
    env.num_mines, env.dims = EXPERT.mines, EXPERT.shape
    env.max_episode_length = EXPERT.cells - EXPERT.mines
    return env


def popgym_batch():
    """It has no vector form of its own, and a plain loop spares it the cost of Gymnasium's."""
    envs = [popgym_env() for _ in range(ENVIRONMENTS)]

    def start():
        for seed, env in enumerate(envs):
            env.reset(seed=seed)
        return np.ones((ENVIRONMENTS, EXPERT.cells), np.int8), np.random.default_rng(1)

    def play(started):
        covered, rng = started
        for _ in range(STEPS):
            for game, cell in enumerate(random_covered(covered, rng).tolist()):
                covered[game, cell] = 0  # It has no flood.
                if any(envs[game].step(divmod(cell, EXPERT.width))[2:4]):
                    envs[game].reset()
                    covered[game] = 1

    return Work(play, ENVIRONMENTS * STEPS, fresh=start)


def jumanji_batch():
    """Compiled as one loop on one core, with the agent inside and the compiling left out.

    Under `vmap`, `AutoResetWrapper` deals a new board at every step, needed or not. The manual's
    remedy is `VmapAutoResetWrapper`, but in 1.1.2 that is the very same thing. Under `lax.map`
    only finished games are reset, which is more than three times as fast.

    It brings JAX, so it is in no extra: pip install jumanji dm-tree
    """
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    os.environ["JAX_PLATFORMS"] = "cpu"
    import jax
    from jumanji.environments import Minesweeper
    from jumanji.environments.logic.minesweeper.generator import UniformSamplingGenerator
    from jumanji.wrappers import AutoResetWrapper

    env = AutoResetWrapper(Minesweeper(UniformSamplingGenerator(*EXPERT.shape, EXPERT.mines)))

    def choose(board, key):
        covered = (board.ravel() == -1).cumsum()
        cell = (covered > jax.random.randint(key, (), 0, covered[-1])).argmax()
        return jax.numpy.stack(jax.numpy.divmod(cell, EXPERT.width))

    def step(states, keys):
        actions = jax.vmap(choose)(states.board, keys)
        return jax.lax.map(lambda pair: env.step(*pair)[0], (states, actions)), None

    keys = jax.random.split(jax.random.PRNGKey(1), (STEPS + 1, ENVIRONMENTS))
    arguments = jax.jit(jax.vmap(env.reset))(keys[0])[0], keys[1:]
    play = jax.jit(partial(jax.lax.scan, step)).lower(*arguments).compile()
    return Work(lambda: jax.block_until_ready(play(*arguments)), ENVIRONMENTS * STEPS)


def lone_games(env, action_of, is_covered):
    """One environment, clicked in a random order until it ends, again and again."""

    def play():
        rng, left = np.random.default_rng(1), LONE_CLICKS
        env.reset(seed=1)
        while left:
            seen, _ = env.reset()
            for cell in rng.permutation(EXPERT.cells).tolist():
                if is_covered(seen, cell):
                    left -= 1
                    seen, _, ended, cut, _ = env.step(action_of(cell))
                    if ended or cut or not left:
                        break

    return Work(play, LONE_CLICKS)


def own_lone():
    from deminer.gym import MinesweeperEnv

    return lone_games(MinesweeperEnv(EXPERT), int, lambda seen, cell: seen.flat[cell] < 0)


def popgym_lone():
    return lone_games(popgym_env(), lambda cell: divmod(cell, EXPERT.width), lambda *_: True)


bench_environments = timed(
    Race(
        "A click in a batch of 1,024 environments",
        core=own_batch,
        fallback=own_batch,
        peers=[
            Peer("popgym", "popgym", popgym_batch, 450),
            Peer("jumanji", "jumanji", jumanji_batch, 100),
        ],
        limit=1 / 2_000_000,
        rounds=3,
        topic="environments",
    ),
    Race(
        "A click in one environment",
        core=own_lone,
        fallback=own_lone,
        peers=[Peer("popgym", "popgym", popgym_lone)],
        topic="environments",
    ),
)


def layouts(games, count=1000):
    positions = positions_from_play(games, guesses_only=True)

    def draw():
        for position in positions:
            sample(position, count, seed=1)

    return Work(draw, len(positions) * count)


bench_sample = timed(
    Race(
        "`sample` where logic ends, a layout among 1,000",
        core=partial(layouts, 100),
        fallback=partial(layouts, 3),
        limit=1 / 200_000,
        rounds=3,
        topic="analysis",
    )
)


def bench_dask(rows):
    """Both runs need two idle cores. DEMINER_DASK_SECONDS is the length of each."""
    from distributed import Client, LocalCluster

    def play(games, **where):
        began = time.perf_counter()
        wins = simulate(EXPERT, games, strategy="fast", seed=1, **where).wins
        return (time.perf_counter() - began) / games, wins

    length, warm_up = float(os.environ.get("DEMINER_DASK_SECONDS", "15")), 50_000
    games = int(length / play(warm_up, threads=2)[0])
    threads, wins = play(games, threads=2)
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with (
        LocalCluster(
            n_workers=2, threads_per_worker=1, silence_logs=logging.ERROR, **options
        ) as cluster,
        Client(cluster) as client,
    ):
        play(warm_up, executor=client)
        workers, their_wins = play(games, executor=client)
    assert their_wins == wins
    rows.append(
        Row(
            f"A `fast` game on two running Dask workers, over {length:g} s",
            duration(workers),
            peer=f"two threads: {duration(threads)}",
            result=f"{threads / workers:.2f}x",
            target="0.9x",
            met=threads / workers >= 0.9,
            topic="bots",
        )
    )
