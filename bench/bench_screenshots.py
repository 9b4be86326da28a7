"""How often a screenshot is read right, how often a wrong reading is doubted, and how fast."""

import statistics
from functools import partial
from pathlib import Path

import numpy as np
import pytest

from bench.races import Race, Work, timed
from bench.table import Row, duration
from bench.timing import in_child, seconds
from deminer import FLAG, HIDDEN, InvalidInput, generate
from deminer._io.screenshot import read_screenshot

cv2 = pytest.importorskip("cv2")
from tests.io.screenshot import pictures, scoring  # noqa: E402

SAMPLES = Path(__file__).resolve().parents[2] / "shared" / "samples" / "screenshots"
SET_ASIDE = slice(2, None, 3)  # of the samples by name: these had no part in the design
TOPIC = "screenshots"
MEDIAN_TIME = 0.15  # ms-toollib's on real screenshots. It does not survive the pictures here.
CHANGES = {
    **{f"scaled by {f:g}": partial(scoring.rescaled, factor=f) for f in (0.75, 0.9, 1.25, 1.5, 2)},
    "as JPEG of quality 70": partial(scoring.as_jpeg, quality=70),
}


def share(job, count, out_of, *, least=None, most=None):
    bound = f"at least {least:.0%}" if most is None else f"at most {most:.0%}"
    met = count >= least * out_of if most is None else count <= most * out_of
    return Row(job, f"{count} of {out_of}", target=bound, met=met, topic=TOPIC)


@pytest.mark.skipif(not SAMPLES.is_dir(), reason="the outside samples are absent")
def bench_screenshot_samples(rows):
    samples = scoring.labelled(SAMPLES)
    scores = [scoring.score(*sample) for sample in samples]
    right = [sample for sample, score in zip(samples, scores, strict=True) if score.right]
    aside, sure = scores[SET_ASIDE], sum(s.right and not s.warned for s in scores)
    totals = [
        (s.total, label["total_mines"]) for s, (_, label) in zip(scores, samples, strict=True)
    ]
    known = [read == true for read, true in totals if true]
    misread = sum(read not in (None, true) for read, true in totals)
    rows += [
        share("Screenshots read right", len(right), len(samples), least=28 / 30),
        share("... of those set aside", sum(s.right for s in aside), len(aside), least=0.85),
        share("Right, with no doubt raised", sure, len(right), least=0.9),
        Row(
            "Totals read from the counter",
            f"{sum(known)} of {len(known)}, and {misread} wrong",
            topic=TOPIC,
        ),
    ]
    every = list(scores)
    for name, change in CHANGES.items():
        changed = [scoring.score(change(path), label) for path, label in right]
        rows.append(
            share(f"Still right, {name}", sum(s.right for s in changed), len(right), least=0.9)
        )
        every += changed
    for name, some in (("the samples", scores), ("with their changed copies", every)):
        silent = sum(not (s.right or s.warned) for s in some)
        rows.append(share(f"Wrong, with no doubt raised: {name}", silent, len(some), most=1 / 50))


def desktop(skin="classic", side=24):
    """An expert game, half done, on a desktop of 1920x1080."""
    board = generate("expert", seed=1)
    cells = np.where(board.mask, FLAG, board.numbers.astype(np.int8))
    cells[:, 17:] = HIDDEN
    shot = pictures.draw(cells, skin, (side, side), caption="Mines: 99")
    return np.asarray(pictures.on_desktop(shot, (660, 200)).image), cells


def reading():
    cv2.setNumThreads(1)
    picture, cells = desktop()
    assert np.array_equal(read_screenshot(picture).position.cells, cells)
    return Work(partial(read_screenshot, picture))


bench_screenshot_race = timed(
    Race(
        "Read an expert game on a 1920x1080 desktop, from an array",
        core=reading,
        limit=MEDIAN_TIME,
        topic=TOPIC,
    )
)


def times_from_files():
    """For pictures with a board, and for those that make the search try everything."""
    cv2.setNumThreads(1)
    rng = np.random.default_rng(1)
    boards = [desktop(skin, side)[0] for skin in pictures.SKINS for side in (16, 24, 36)]
    noise = rng.integers(0, 256, (1080, 1920, 3), np.uint8)
    blotches = cv2.resize(noise[:90, :160], (1920, 1080), interpolation=cv2.INTER_NEAREST)
    wrong = pictures.draw(rng.integers(-2, 9, (60, 110)), "classic", (16, 16)).image
    others = [noise, cv2.GaussianBlur(noise, (0, 0), 2), blotches, np.asarray(wrong)]

    def attempt(data):
        try:
            return read_screenshot(data)
        except InvalidInput:
            return None

    files = [cv2.imencode(".png", each[..., ::-1])[1].tobytes() for each in boards + others]
    times = [seconds(partial(attempt, data), rounds=2) for data in files]
    return times[: len(boards)], times


def bench_screenshot_times(rows):
    boards, every = in_child(times_from_files)
    for job, time, limit in (
        ("Read a 1920x1080 PNG: median of 12", statistics.median(boards), MEDIAN_TIME),
        ("... the slowest, with noise and nonsense", max(every), 2),
    ):
        rows.append(Row(job, duration(time), target=duration(limit), met=time < limit, topic=TOPIC))
