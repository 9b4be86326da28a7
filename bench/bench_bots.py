"""The vector environment, `sample`, and a run on Dask."""

import logging
import os
import time

import numpy as np

from bench.table import Row, race
from bench.timing import on_fallback, on_peer, seconds
from deminer import LEVELS, Game, generate, simulate, solve
from deminer.sampling import sample

EXPERT = LEVELS["expert"]
ENVIRONMENTS = 1024


def random_covered(covered, rng):
    """A uniform choice of each row's covered cells: draw, and draw again where it is open."""
    actions = rng.integers(covered.shape[1], size=len(covered))
    again = np.arange(len(covered))
    while len(again := again[covered[again, actions[again]] == 0]):
        actions[again] = rng.integers(covered.shape[1], size=len(again))
    return actions


def seconds_per_click(steps):
    """The agent's time and that of resets are counted, but a step that only resets is no click."""
    import gymnasium

    import deminer.gym  # noqa: F401

    envs = gymnasium.make_vec("deminer/Minesweeper-v0", num_envs=ENVIRONMENTS, level=EXPERT)
    clicks = 0

    def play():
        nonlocal clicks
        rng, clicks = np.random.default_rng(1), 0
        _, info = envs.reset(seed=1)
        for _ in range(steps):
            _, rewards, _, _, info = envs.step(random_covered(info["action_mask"], rng))
            clicks += np.count_nonzero(rewards)

    return seconds(play, rounds=3) / clicks


def popgym_seconds_per_click():
    from popgym.envs.minesweeper import MineSweeper

    env = MineSweeper("hard")
    env.num_mines, env.dims = EXPERT.mines, EXPERT.shape
    env.max_episode_length = EXPERT.cells - EXPERT.mines
    rng, clicks = np.random.default_rng(1), 2000

    def play():
        left = clicks
        while left:
            env.reset()
            for cell in rng.permutation(EXPERT.cells)[:left].tolist():  # It has no flood.
                left -= 1
                if any(env.step(divmod(cell, EXPERT.width))[2:4]):
                    break

    return seconds(play, rounds=3) / clicks


def jumanji_seconds_per_click():
    """Compiled as one loop on one core, with the agent inside and the compiling left out.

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
    steps = 3

    def click(state, key):
        covered = (state.board.ravel() == -1).cumsum()
        cell = (covered > jax.random.randint(key, (), 0, covered[-1])).argmax()
        return env.step(state, jax.numpy.stack(jax.numpy.divmod(cell, EXPERT.width)))[0], None

    keys = jax.random.split(jax.random.PRNGKey(1), (ENVIRONMENTS, steps + 1))
    states, _ = jax.jit(jax.vmap(env.reset))(keys[:, 0])
    play = jax.jit(jax.vmap(lambda state, keys: jax.lax.scan(click, state, keys)[0]))
    jax.block_until_ready(play(states, keys[:, 1:]))
    taken = seconds(lambda: jax.block_until_ready(play(states, keys[:, 1:])), rounds=3)
    return taken / (steps * ENVIRONMENTS)


def bench_vector_environment(rows):
    job = "A step of 1,024 expert environments, per click"
    core, fallback = seconds_per_click(300), on_fallback(seconds_per_click, 5)
    rows.append(rate_row("Vector environment, expert, clicks", core, fallback, 2_000_000))
    for name, timed in (
        ("popgym", popgym_seconds_per_click),
        ("jumanji", jumanji_seconds_per_click),
    ):
        rows.append(race(job, core=core, peer_name=name, peer=on_peer(name, timed), target=100))


def seconds_per_layout(games, count):
    """Over every position of some games at which a guess was needed."""
    positions = []
    for index in range(games):
        board = generate(EXPERT, (3, 3), start="opening", seed=1, index=index)
        game, solution = Game(board), solve(board, strategy="fast")
        for move in solution.moves[1:]:
            if move in solution.guesses:
                positions.append(game.position)
            game.reveal(*move)
    taken = seconds(lambda: [sample(each, count, seed=1).size for each in positions], rounds=3)
    return taken / (len(positions) * count)


def bench_sample(rows):
    core, fallback = seconds_per_layout(50, 1000), on_fallback(seconds_per_layout, 4, 100)
    rows.append(rate_row("sample, expert positions, layouts", core, fallback, 200_000))


def bench_dask(rows):
    """Both runs need two idle cores. DEMINER_DASK_SECONDS shortens them."""
    from distributed import Client, LocalCluster

    length = float(os.environ.get("DEMINER_DASK_SECONDS", "60"))
    rules = {"strategy": "fast", "seed": 1}
    games = int(length * simulate(EXPERT, 50_000, threads=2, **rules).games_per_second)
    threads = simulate(EXPERT, games, threads=2, **rules)
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with (
        LocalCluster(
            n_workers=2, threads_per_worker=1, silence_logs=logging.ERROR, **options
        ) as cluster,
        Client(cluster) as client,
    ):
        began = time.perf_counter()
        workers = simulate(EXPERT, games, executor=client, **rules)
        taken = time.perf_counter() - began
    assert workers.wins == threads.wins
    share = games / taken / threads.games_per_second
    rows.append(
        Row(
            f"Two Dask workers, a run of {taken:.0f} s, games",
            f"{games / taken:,.0f}/s",
            peer=f"two threads: {threads.games_per_second:,.0f}/s",
            result=f"{share:.0%}",
            target="90%",
            met=share >= 0.9,
        )
    )


def rate_row(job, core, fallback, target):
    """From seconds for each item."""
    rates = f"{1 / core:,.0f}/s", f"{1 / fallback:,.0f}/s"
    return Row(job, *rates, target=f"{target:,}/s", met=1 / core >= target)
