"""That the store loses no move, and what it costs to keep one."""

import json
import os
import time
from statistics import median

import numpy as np
import pytest

from bench.table import Row, duration
from deminer import HIDDEN, LEVELS
from deminer._apps.web.handlers import Handlers
from deminer._services.playing import saving
from deminer._services.playing.attempt import Dealer

KILLS = 200
TARGET = 0.002


@pytest.mark.skipif(os.name != "posix", reason="needs fork")
@pytest.mark.parametrize(("disk", "words"), [("roomy", ""), ("full", ", with writes that fail")])
def bench_kills(rows, tmp_path, disk, words):
    from tests.services.records import killing

    counts = killing.run(tmp_path, KILLS, 1, disk)
    job = f"Saved moves lost in {KILLS} kills of two writers{words}"
    met = not (counts["lost"] or counts["faults"])
    figure = f"{counts['lost']} of {counts['saved']:,}"
    rows.append(Row(job, figure, target="0", met=met, topic="waiting"))


def bench_stored_move(rows, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    attempt, delays = Dealer().deal(LEVELS["expert"], seed=1), []
    attempt.play("reveal", (8, 15))
    for row, col in np.argwhere(~attempt.game.board.mask).tolist():
        if attempt.game.cells[row, col] == HIDDEN:
            start = time.perf_counter()
            attempt.play("reveal", (row, col))
            saving.save(attempt)
            delays.append(time.perf_counter() - start)
    assert not attempt.trouble
    job, delay = f"An expert move, made and saved, median of {len(delays)}", median(delays)
    met = delay < TARGET
    rows.append(Row(job, duration(delay), target=duration(TARGET), met=met, topic="waiting"))


def bench_dealing_beside_saves(rows, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    handlers, question = Handlers(), json.dumps({"level": "expert", "kind": "standard"}).encode()

    def deal():
        start = time.perf_counter()
        handlers.answer("play/deal", question)
        return time.perf_counter() - start

    first = median(deal() for _ in range(21))
    for seed in range(1000):
        attempt = Dealer().deal(LEVELS["expert"], seed)
        attempt.play("reveal", (8, 15))
        saving.save(attempt)
    delay, job = (
        median(deal() for _ in range(21)),
        "A deal in the browser, beside 1,000 saved games",
    )
    met = delay < 2 * first
    rows.append(Row(job, duration(delay), target=duration(2 * first), met=met, topic="waiting"))
