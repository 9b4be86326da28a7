"""Quantises the networks to the integers in which the core runs them."""

from dataclasses import replace
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from deminer._kernel.core.weights import Weights
from tools.fit.examples import SIZES, Batch, Examples
from tools.fit.model import Network, PolicyNetwork
from tools.fit.native import selfplay

ACCUMULATOR_SCALE = SIZES.activation_scale * SIZES.weight_scale
HALF_A_STEP = 0.5 / SIZES.activation_scale  # The core rounds its accumulators down.
DAMPING = 0.01
CHUNK = 256  # examples, whose activations fit the cache


@torch.no_grad()
def quantised(network: Network, calibration: Batch | None) -> dict[str, NDArray[Any]]:
    """The arrays that the core takes, with their errors kept small on inputs like these."""
    arrays = {
        name.removesuffix(".weight").replace(".", "_"): each.numpy().T.squeeze().copy()
        for name, each in network.state_dict().items()
    }
    is_policy = isinstance(network, PolicyNetwork)
    for name in network.int8_layers:
        inputs = np.eye(len(arrays[name]))
        if calibration is not None:
            inputs = _inputs_of(getattr(network, name), network, calibration)
        arrays[name], shift = _gptq(arrays[name], inputs)
        bias = arrays[f"{name}_bias"] + shift + HALF_A_STEP
        joins_floats = is_policy and name == "dense"  # those of the board's features
        arrays[f"{name}_bias"] = (
            bias.astype(np.float32) if joins_floats else _as_int16(bias * ACCUMULATOR_SCALE)
        )
    arrays["embedding"] = _as_int16(arrays["embedding"].T * ACCUMULATOR_SCALE)
    if is_policy:
        arrays["output"] = _as_int16(arrays["output"] * SIZES.policy_output_scale)
    return {f"{network.name}.{name}": array for name, array in arrays.items()}


@torch.no_grad()
def allow_for_quantisation(examples: Examples, network: Network, weights: Weights) -> Examples:
    """Move the targets so that it is the quantised value network that learns to meet them.

    Each value is learnt from later ones, so over a game a steady error would grow tenfold.
    """
    chunks = np.split(np.arange(len(examples)), range(CHUNK, len(examples), CHUNK))
    values = torch.cat([network(examples.pick(chunk))[0] for chunk in chunks]).sigmoid().numpy()
    errors = selfplay.core_outputs(weights, examples) - values
    return replace(examples, targets=(examples.targets - errors).astype(np.float32))


def _inputs_of(layer: torch.nn.Module, network: Network, batch: Batch) -> NDArray[np.float64]:
    seen = []
    with layer.register_forward_pre_hook(lambda _, inputs: seen.extend(inputs)):
        network(batch)
    return seen[0].double().numpy()


def _gptq(
    weights: NDArray[np.float32], inputs: NDArray[np.float64]
) -> tuple[NDArray[np.int8], NDArray[np.float64]]:
    """Round one input's weights at a time, and let the later ones and the bias make up for it.

    This is Frantar and others' GPTQ, after Hassibi and Stork's optimal brain surgeon.
    """
    means = inputs.mean(0)
    hessian = (inputs - means).T @ (inputs - means) / len(inputs)
    hessian += (DAMPING * hessian.diagonal().mean() + 1e-9) * np.eye(len(hessian))
    result = weights.astype(np.float64) * SIZES.weight_scale
    for index, row in enumerate(np.linalg.cholesky(np.linalg.inv(hessian)).T):
        whole = result[index].round().clip(-SIZES.largest_weight, SIZES.largest_weight)
        result -= np.outer(row / row[index], result[index] - whole)
    result = result.round()
    return result.astype(np.int8), means @ (weights - result / SIZES.weight_scale)


def _as_int16(values: NDArray[np.floating]) -> NDArray[np.int16]:
    return values.round().clip(-32767, 32767).astype(np.int16)
