import numpy as np
import pytest

from deminer import Board, InvalidInput, generate
from deminer.gym import MinesweeperEnv, symmetries


@pytest.mark.parametrize(("grid", "count"), [("beginner", 8), ("expert", 4), ((2, 3), 4)])
def test_they_are_distinct_and_each_has_its_inverse(grid, count):
    group = symmetries(grid)
    cells = np.arange(np.prod(group[0].shape)).reshape(group[0].shape)
    assert np.array_equal(group[0].observation(cells), cells)
    assert len({each.observation(cells).tobytes() for each in group}) == len(group) == count
    for each in group:
        assert np.array_equal(each.inverse.observation(each.observation(cells)), cells)
        assert np.array_equal(each.inverse.action(each.action(cells)), cells)


@pytest.mark.parametrize("level", ["5x5/4", "6x4/4"])
def test_the_image_of_an_episode_is_an_episode(level):
    mask = generate(level, seed=1).mask
    env, mirror = (MinesweeperEnv(level, observation="planes") for _ in range(2))
    for symmetry in symmetries(level):
        env.reset(options={"board": Board(mask)})
        mirror.reset(options={"board": Board(symmetry.observation(mask))})
        for action in np.flatnonzero(~mask)[:3].tolist():
            planes, reward, *_, info = env.step(action)
            image, same, *_, seen = mirror.step(symmetry.action(action))
            assert np.array_equal(symmetry.observation(planes), image)
            assert np.array_equal(symmetry.mask(info["action_mask"]), seen["action_mask"])
            assert reward == same


def test_a_stack_gives_a_new_contiguous_stack():
    masks = np.arange(18).reshape(2, 9)
    for symmetry in symmetries((3, 3)):
        images = symmetry.mask(masks)
        assert np.array_equal(images, [symmetry.mask(mask) for mask in masks])
        assert images.flags.c_contiguous
        assert not np.shares_memory(images, masks)


@pytest.mark.parametrize(
    ("method", "value"),
    [("observation", np.zeros((3, 2))), ("mask", [1]), ("action", 6), ("action", [0.5])],
)
def test_what_does_not_suit_the_grid_is_refused(method, value):
    with pytest.raises(InvalidInput):
        getattr(symmetries((2, 3))[1], method)(value)
