"""Exact analysis, beside ms-toollib."""

import statistics
import time
from pathlib import Path

import numpy as np
import pytest

from bench.positions import positions_from_play
from bench.table import Row, duration, race
from bench.timing import in_child, on_fallback, on_peer, peak_megabytes, seconds
from deminer import Position, analyse, analyse_many

PEER = "ms-toollib cal_probability_onboard"
HARD = Path(__file__).resolve().parents[2] / "shared" / "samples" / "hard"


def time_each(positions, least):
    return [seconds(lambda p=position: analyse(p), 2, least) for position in positions]


def time_peer_on_each(positions):
    import ms_toollib

    times = []
    for position in positions:
        cells = np.where(position.cells < 0, 10, position.cells).tolist()
        began = time.process_time()
        ms_toollib.cal_probability_onboard(cells, position.mines)
        times.append(time.process_time() - began)
    return times


def time_stack(positions):
    stack = np.stack([position.cells for position in positions])
    return seconds(lambda: analyse_many(stack, 99, threads=1), 3) / len(stack)


def bench_analyse(rows):
    positions = positions_from_play(150, guesses_only=True)
    peer = on_peer("ms_toollib", time_peer_on_each, positions)
    rows.append(
        race(
            "`analyse`, median where logic ends",
            core=statistics.median(time_each(positions, 0.001)),
            fallback=statistics.median(on_fallback(time_each, positions, 0.001)),
            peer_name=PEER,
            peer=peer and statistics.median(peer),
            target=30,
        )
    )


def bench_analyse_many(rows):
    positions = positions_from_play(150, guesses_only=False)[::10]
    peer = on_peer("ms_toollib", time_peer_on_each, positions)
    rows.append(
        race(
            "`analyse_many`, positions from play",
            core=time_stack(positions),
            fallback=on_fallback(time_stack, positions[::10]),
            peer_name=PEER,
            peer=peer and statistics.mean(peer),
            target=50,
        )
    )


def analyse_once(path):
    position = Position.parse(path.read_text())
    began = time.process_time()
    exact = analyse(position).exact
    return time.process_time() - began, peak_megabytes(), exact


def bench_hard_positions(rows):
    if not HARD.is_dir():
        pytest.skip("the outside samples are absent")
    results = {path.stem: in_child(analyse_once, path) for path in sorted(HARD.glob("*.txt"))}
    for label, is_expert, limit in (("expert", True, 0.1), ("large", False, 2)):
        group = [each for name, each in results.items() if name.startswith("expert") == is_expert]
        times, memories, exact = zip(*group, strict=True)
        rows.append(
            Row(
                f"Hard {label} positions, the worst of {len(group)}",
                f"{duration(max(times))}, {max(memories):.0f} MB",
                result=f"{sum(exact)} exact",
                target="exact in 0.1 s" if is_expert else "2 s, 500 MB",
                met=max(times) < limit and (all(exact) if is_expert else max(memories) < 500),
            )
        )
