"""Real screenshots of other people's programs."""

import pytest

pytest.importorskip("cv2")
from tests.io.screenshot.scoring import labelled, score


def test_real_screenshots(samples):
    labels = labelled(samples / "screenshots")
    scores = [score(path, label) for path, label in labels]
    assert sum(each.right for each in scores) >= 28
    for each, (path, label) in zip(scores, labels, strict=True):
        assert each.right or each.warned, path.name
        if each.right:
            assert each.total in (None, label["total_mines"]), path.name
            assert set(each.cut) == set(label["cut_sides"]), path.name
