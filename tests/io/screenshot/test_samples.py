"""Real screenshots of other people's programs."""

import pytest

pytest.importorskip("PIL")
from tests.io.screenshot.scoring import labelled, score


@pytest.mark.parametrize("folder", ["screenshots", "screenshots-hard"])
def test_real_screenshots(samples, folder):
    for path, label in labelled(samples / folder):
        found = score(path, label)
        assert found.right, path.name
        assert found.total in (None, label.get("total_mines")), path.name
        assert set(found.cut) >= set(label.get("cut_sides", "")), path.name
