"""Checks of the arguments that hold a value for each game."""

import sys
from collections.abc import Collection, Mapping, Sequence, Set
from typing import Any, TypeGuard

import numpy as np
from numpy.typing import ArrayLike, NDArray

from deminer._apps.gym._games import Bools, Games, Ints
from deminer._apps.gym._settings import Settings
from deminer._kernel.batch import NO_ACTION
from deminer._kernel.checks import MAX_SEED, as_int, as_seed, show
from deminer.errors import InvalidInput


def make_games(settings: Settings, count: int, name: str, max_episode_steps: int | None) -> Games:
    """`name` is the caller's word for `count`."""
    count = as_int(count, name, 1, sys.maxsize // (64 * settings.actions))
    if max_episode_steps in (None, -1):  # To Gymnasium, both mean no limit.
        return Games(settings, count)
    return Games(settings, count, as_int(max_episode_steps, "max_episode_steps", 1))


def as_actions(actions: ArrayLike, games: Games) -> Ints:
    """A new array, with NO_ACTION for each game that is over, whatever its action was."""
    games.require_start()
    array = _one_each(actions, games.count, "actions", "iufO", "whole numbers")
    if array.dtype.kind in "iu" and games.admit(copy := array.astype(np.int64)):
        return copy
    # One by one, since NumPy makes floats of mixed integers, and an ignored action may be None.
    over, last = games.batch.over, games.settings.actions - 1
    checked = [
        NO_ACTION if over[game] else as_int(action, f"the action of environment {game}", 0, last)
        for game, action in enumerate(np.asarray(actions, object))
    ]
    return np.array(checked, np.int64)


def as_chosen(reset_mask: ArrayLike | None, games: Games) -> Bools:
    if reset_mask is None:
        return np.ones(games.count, np.bool_)
    chosen = _one_each(reset_mask, games.count, "reset_mask", "b", "booleans").copy()
    if not chosen.all():
        games.require_start()
    return chosen


def as_seeds(seed: object, games: Games) -> Sequence[int | None]:
    """A seed for each game, or None for one that goes on to its next episode."""
    if _is_series(seed):
        if len(seed) != games.count:
            raise InvalidInput(f"{len(seed)} seeds do not suit {games.count} environments")
        return [None if each is None and games.started else as_seed(each) for each in seed]
    if seed is None and games.started:
        return [None] * games.count
    first = as_int(as_seed(seed), "seed", 0, MAX_SEED - games.count + 1)
    return range(first, first + games.count)


def _one_each(values: ArrayLike, count: int, name: str, kinds: str, wanted: str) -> NDArray[Any]:
    try:
        array = np.asarray(values)
    except (TypeError, ValueError):
        array = np.empty(0)
    if array.shape != (count,) or array.dtype.kind not in kinds:
        raise InvalidInput(f"{name} must be {count} {wanted}, not {show(values)}")
    return array


def _is_series(value: object) -> TypeGuard[Collection[object]]:
    """Whether it holds items in an order: a list, a range, an array, a tensor and the like."""
    if isinstance(value, str | bytes | bytearray | Mapping | Set):
        return False
    return hasattr(value, "__len__") and getattr(value, "ndim", 1) > 0
