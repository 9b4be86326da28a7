"""Measures what `best` would gain a game by following a judge that plays its guesses out.

    python -m bench.judge --games 600 --store build/judge.json

At each guess of `best`, a few candidates are played out by `strong` on shared layouts. If a rival
leads, `best` plays both out on fresh layouts, which gives the gain, and the game follows the rival.
The gain is unbiased, and so a lower bound on the gap to perfect play: the networks only name
candidates and lessen the noise. The run resumes from its store, which keeps every ruling.
"""

import argparse
import dataclasses
import sys
from pathlib import Path

from bench.judge.judging import judge_game
from bench.judge.report import report
from bench.judge.rulings import JudgedRun, JudgeSettings
from bench.signature import signature
from deminer._kernel.cluster import WorkerPool


def judge_games(settings: JudgeSettings, games: int, store: Path, threads: int | None) -> JudgedRun:
    signatures = [signature("strong"), signature("best")]
    run = JudgedRun.read(store) if store.exists() else JudgedRun(settings, signatures, [])
    if run.settings != settings:
        raise ValueError(f"{store} was made with {run.settings}: give those, or another store")
    done = len(run.games)
    if done < games and run.signatures != signatures:
        raise ValueError(f"the strategies have changed since {store} was made: give another store")
    rulings = (ruling for game in run.games for ruling in game.rulings)
    choices = {ruling.position: (ruling.contenders, ruling.choice) for ruling in rulings}
    store.parent.mkdir(parents=True, exist_ok=True)
    for _, game in WorkerPool.of(threads).run(
        lambda part: judge_game(settings, done + part.start, choices), max(games - done, 0), 1
    ):
        run.games.append(game)
        run.write(store)
    return run


def main() -> None:
    parser = argparse.ArgumentParser(
        "python -m bench.judge", None, __doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--games", type=int, default=600, help="in all, with those in the store")
    parser.add_argument("--store", type=Path, default=Path("build/judge.json"))
    parser.add_argument("--threads", type=int)
    for field in dataclasses.fields(JudgeSettings):
        default = field.default
        parser.add_argument(
            f"--{field.name}", type=type(default), default=default, help="%(default)s"
        )
    options = vars(parser.parse_args())
    games, store, threads = map(options.pop, ("games", "store", "threads"))
    if min(games, options["width"], options["choosing"], options["measuring"]) < 2:
        parser.error("--games, --width, --choosing and --measuring must each be at least 2")
    try:
        run = judge_games(JudgeSettings(**options), games, store, threads)
    except (ValueError, OSError) as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(f"stopped; the same command goes on from {store}")
    print(*report(run.games), sep="\n")


if __name__ == "__main__":
    main()
