"""Two players who share their games, and are killed again and again. It needs `fork`.

Run as a module, with the number of kills and a seed, it prints its counts as JSON. A third
argument of `full` lets no file grow past a size that is drawn anew for each player.
"""

import json
import os
import random
import resource
import signal
import subprocess
import sys
import time
import traceback

import numpy as np

from deminer import HIDDEN, Level
from deminer._services.playing import ending, saving
from deminer._services.playing.attempt import Dealer
from deminer.records import Records
from tests import ROOT


def run(folder, *arguments):
    variables = os.environ | dict.fromkeys(("XDG_DATA_HOME", "XDG_STATE_HOME"), str(folder))
    command = [sys.executable, "-m", "tests.services.records.killing", *map(str, arguments)]
    done = subprocess.run(command, env=variables, cwd=ROOT, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, ""), done.stderr
    return json.loads(done.stdout)


def play_for_ever(rng, pipe):
    """Writes a line for each move, as soon as it knows whether that was saved."""
    while True:
        attempt = next(saving.saved(), None) or Dealer().deal(Level(9, 9, 10))
        while not attempt.is_over:
            cell = tuple(rng.choice(np.argwhere(attempt.game.cells == HIDDEN).tolist()))
            board = attempt.game.board
            flags = board is not None and board.mask[cell] and rng.random() < 0.95
            attempt.play("flag" if flags else "reveal", cell)
            told = [attempt.record.id, attempt.record.clicks, cell, attempt.is_over]
            fate = (
                "refused" if not saving.save(attempt) else "unsaved" if attempt.trouble else "saved"
            )
            os.write(pipe, f"{json.dumps([fate, *told])}\n".encode())
        ending.standing(attempt)


def start_player(seed, pipe, room):
    if pid := os.fork():
        return pid
    try:
        if room:
            resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))
        play_for_ever(random.Random(seed), pipe)
    finally:
        traceback.print_exc()
        os._exit(1)


def main(kills, seed, is_full):
    rng, told = random.Random(seed), []
    for _ in range(kills // 2):
        reading, writing = os.pipe()
        rooms = [is_full and rng.choice([300, 900, 1500, 3000, 10**9]) for _ in range(2)]
        players = [start_player(rng.random(), writing, room) for room in rooms]
        os.close(writing)
        with os.fdopen(reading) as pipe:
            lines = [pipe.readline() for _ in range(rng.randrange(1, 80))]
            for pid in players:
                time.sleep(rng.random() / 200)
                os.kill(pid, signal.SIGKILL)
                os.waitpid(pid, 0)
            told += map(json.loads, [*lines, *pipe])

    records, faults = Records(), []
    finished = [records.game(each.number) for each in records.latest(most=10**6)]
    games = {each.id: each for each in [*finished, *(a.record for a in saving.saved(faults))]}
    counts = dict.fromkeys(("saved", "refused", "unsaved", "lost"), 0)
    for fate, name, click, cell, is_last in told:
        counts[fate] += 1
        if fate == "saved":
            game = games.get(name)
            moves = game.history.moves[click - 1 : click] if game else []
            is_kept = [move.cell for move in moves] == [tuple(cell)]
            counts["lost"] += not is_kept or (is_last and not game.finished)
    strays = {path.name for path in records.folder.rglob("*") if path.suffix != ".jsonl"}
    strays -= {"playing", "ended", "lock", "draft", "index-v1.sqlite", "index-v1.sqlite-journal"}
    return counts | {"games": len(finished), "faults": [*map(str, faults), *strays]}


if __name__ == "__main__":
    print(json.dumps(main(int(sys.argv[1]), int(sys.argv[2]), sys.argv[3:] == ["full"])))
