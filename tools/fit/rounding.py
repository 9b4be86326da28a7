"""Rounds the networks' layers to the integers in which the core plays them."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from deminer._kernel.core.weights import Weights
from tools.fit.lessons import Batch, Lessons
from tools.fit.model import SIZES, Network, Policy
from tools.fit.native import compiled

SUM_SCALE = SIZES.output_scale * SIZES.weight_scale
LARGEST_WEIGHT = SIZES.largest_weight / SIZES.weight_scale
HALF_A_STEP = 0.5 / SIZES.output_scale  # The core rounds its sums down.
DAMPING = 0.01
CHUNK = 256  # lessons, whose rows fit the cache


def rounded(network: Network, sample: Batch | None) -> dict[str, NDArray[Any]]:
    """The arrays that the core takes, with their errors kept small on inputs like the sample's."""
    arrays: dict[str, NDArray[Any]] = {name: each.copy() for name, each in network.weights.items()}
    if sample is not None:
        network.forward(sample)
    for name in network.integer_layers():
        size = len(arrays[name])
        inputs = np.hstack(network.inputs[name]) if sample is not None else np.eye(size)
        arrays[name], shift = _round_in_turn(arrays[name], inputs.astype(np.float64))
        bias = arrays[f"{name}_bias"] + shift + HALF_A_STEP
        joins_context = isinstance(network, Policy) and name == "reals"
        arrays[f"{name}_bias"] = (
            bias.astype(np.float32) if joins_context else _as_words(bias * SUM_SCALE)
        )
    arrays["tags"] = _as_words(arrays["tags"] * SUM_SCALE)
    if isinstance(network, Policy):
        arrays["last"] = _as_words(arrays["last"] * SIZES.correction_scale)
    return {f"{network.name}.{name}": array for name, array in arrays.items()}


def allow_for_rounding(lessons: Lessons, network: Network, players: Weights) -> Lessons:
    """Move the targets so that it is the rounded value network that learns to meet them.

    Each value is learnt from later ones, so over a game a steady error would grow tenfold.
    """
    chunks = np.split(np.arange(len(lessons)), range(CHUNK, len(lessons), CHUNK))
    logits = np.concatenate([network.forward(lessons.pick(chunk)) for chunk in chunks])
    errors = compiled("fit_selfplay").replay(players, lessons) - np.exp(-np.logaddexp(0, -logits))
    return replace(lessons, targets=(lessons.targets - errors).astype(np.float32))


def _round_in_turn(
    weights: NDArray[np.float32], inputs: NDArray[np.float64]
) -> tuple[NDArray[np.int8], NDArray[np.float64]]:
    """Round one input's weights at a time, and let the later ones and the bias make up for it.

    This is Frantar and others' GPTQ, after Hassibi and Stork's optimal brain surgeon.
    """
    means = inputs.mean(0)
    spread = (inputs - means).T @ (inputs - means) / len(inputs)
    spread += (DAMPING * spread.diagonal().mean() + 1e-9) * np.eye(len(spread))
    remedies = np.linalg.cholesky(np.linalg.inv(spread)).T
    result = weights.astype(np.float64) * SIZES.weight_scale
    for index, remedy in enumerate(remedies):
        whole = result[index].round().clip(-SIZES.largest_weight, SIZES.largest_weight)
        result -= np.outer(remedy / remedy[index], result[index] - whole)
    result = result.round()
    return result.astype(np.int8), means @ (weights - result / SIZES.weight_scale)


def _as_words(values: NDArray[np.floating]) -> NDArray[np.int16]:
    return values.round().clip(-32767, 32767).astype(np.int16)
