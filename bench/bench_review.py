"""Reviewing real games beside ms-toollib, and `deminer records` with many games."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

import pytest

from bench.races import Peer, Race, Work, timed
from bench.table import Row
from deminer import Board, Game, generate_many
from deminer._services.coach import report
from deminer._services.records import KINDS, History
from deminer.coach import review
from deminer.records import Record, Records
from deminer.replays import TimedMove, load_replay
from tests.oracles import verdicts

SAMPLES = Path(__file__).resolve().parents[2] / "shared" / "samples" / "replays"
GAMES = 100_000


def expert_games():
    return [path.read_bytes() for path in sorted(SAMPLES.glob("avf-*-30x16-99-*"))]


def review_by_deminer():
    """With every win chance, and the report with its proofs. Neither side's reading is timed."""
    files = expert_games()
    return Work(
        lambda replays: [report.paragraphs(review(replay)) for replay in replays],
        items=len(files),
        fresh=lambda: list(map(load_replay, files)),
    )


def review_by_peer():
    import ms_toollib

    def read(data):
        video = ms_toollib.AvfVideo(raw_data=data)
        video.parse()
        video.analyse()
        return video

    files, features = expert_games(), ["needless_guess", "high_risk_guess", "pluck"]
    return Work(
        lambda videos: [video.analyse_for_features(features) for video in videos],
        items=len(files),
        fresh=lambda: list(map(read, files)),
    )


def show_records():
    """The whole command, in a new process. Every game has its own board, and a real game's bulk."""
    home = str(Path.cwd())  # a scratch folder
    masks = generate_many("intermediate", GAMES, seed=1)
    game, moves = Game(Board(masks[0])), []
    for row, col in zip(*(~masks[0]).nonzero(), strict=True):
        if not game.over and game.reveal(row, col):
            moves.append(TimedMove(311 * len(moves), "reveal", (int(row), int(col))))
    record = Record(game.board, History(None, moves), won=True, milliseconds=0, clicks=len(moves))
    stored, records = json.loads(record.to_json()), Records(Path(home, "deminer"))
    records.folder.mkdir()
    with (records.folder / "games.jsonl").open("w") as journal:
        for index, mask in enumerate(masks):
            stored |= {"id": str(index), "board": str(Board(mask)), "kind": KINDS[index % 2]}
            stored |= {"won": index % 3 > 0, "milliseconds": 20_000 + index * 7919 % 90_000}
            print(json.dumps(stored), file=journal)
    assert sum(standing.games for standing in records.standings()) == GAMES
    command = [sys.executable, "-m", "deminer", "records"]
    # An installed package has its bytecode, so the warm-up may write some.
    cache = {"PYTHONPYCACHEPREFIX": home, "PYTHONDONTWRITEBYTECODE": ""}
    variables = os.environ | cache | {"XDG_DATA_HOME": home}
    return Work(
        lambda: subprocess.run(command, env=variables, capture_output=True, check=True),
        clock=time.perf_counter,
    )


bench_review = pytest.mark.skipif(not SAMPLES.is_dir(), reason="the outside samples are absent")(
    timed(
        Race(
            "Review an expert AVF",
            core=review_by_deminer,
            peers=[Peer("ms-toollib analyse_for_features", "ms_toollib", review_by_peer, 2)],
            topic="replays",
        )
    )
)
bench_records = timed(
    Race(
        f"`deminer records` of {GAMES:,} games, the whole process",
        core=show_records,
        limit=0.5,
        topic="waiting",
    )
)


def bench_verdicts(rows):
    """A move that disagrees fails the job."""
    seen = verdicts.check_games(1, 1000)
    job = "Moves of 1,000 small games whose risk, worth and verdict agree with brute force"
    rows.append(Row(job, f"all {seen.total():,}", target="all", met=True))
