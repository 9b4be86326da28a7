"""Real screenshots of other people's programs."""

import pytest

pytest.importorskip("PIL")
from tests.io.screenshot.scoring import labelled, read_pixels, score


@pytest.mark.parametrize("folder", ["screenshots", "screenshots-hard"])
def test_real_screenshots(samples, folder):
    for path, label in labelled(samples / folder):
        found = score(path, label)
        assert found.right, path.name
        assert found.total in (None, label.get("total_mines")), path.name
        assert set(found.cut) >= set(label.get("cut_sides", "")), path.name


def test_a_sliver_of_a_task_bar_is_no_frame(samples):
    crop = read_pixels(samples / "screenshots" / "classic-19.png")[282:542, 190:486]
    assert "B" in score(crop, {"state": "in progress"}).cut
