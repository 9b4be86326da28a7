"""Connected regions and resampling, against the plain ways to get them."""

import numpy as np
import pytest

from deminer._io.screenshot import _regions
from deminer._io.screenshot._lattice import Axis, Lattice, patches, rectify


def flooded(mask, cell):
    region, todo = {cell}, [cell]
    while todo:
        row, col = todo.pop()
        for near in (row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1):
            is_inside = 0 <= near[0] < mask.shape[0] and 0 <= near[1] < mask.shape[1]
            if is_inside and near not in region and mask[near] == mask[cell]:
                region.add(near)
                todo.append(near)
    return frozenset(region)


@pytest.mark.parametrize("shape", [(1, 1), (1, 9), (9, 1), (12, 15)])
def test_regions_are_those_of_a_flood_fill(shape):
    mask = np.random.default_rng(1).random(shape) < 0.55
    regions = {flooded(mask, cell) for cell in np.ndindex(shape)}
    labels, (boxes, values) = _regions.labels(mask), _regions.boxes(mask)
    found = {frozenset(map(tuple, np.argwhere(labels == n).tolist())) for n in np.unique(labels)}
    assert found == regions
    wanted = [[*np.min([*r], 0), *np.max([*r], 0) + 1, mask[min(r)]] for r in regions]
    assert sorted(np.c_[boxes, values].tolist()) == sorted(wanted)


def test_resampling_takes_the_mean_of_each_area():
    picture = np.random.default_rng(1).integers(256, size=(30, 40, 3), dtype=np.uint8)
    means = np.moveaxis(picture[2:26, 5:29].reshape(8, 3, 12, 2, 3).mean((1, 3)), 2, 0)
    assert np.abs(rectify(picture, Lattice(Axis(2, 12, 2), Axis(5, 8, 3)), 4) - means).max() < 0.51
    assert np.allclose(patches(picture, np.array([[2, 5]]), (24, 24), (8, 12))[0], means)
