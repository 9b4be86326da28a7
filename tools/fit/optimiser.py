"""SOAP, by Vyas and others: Adam, run in the eigenbasis of each matrix's gradient covariances."""

import torch
from torch import Tensor, nn

BETAS, EPSILON, WEIGHT_DECAY = (0.93, 0.996), 1e-3, 0.01
COVARIANCE_RATE = 0.02  # the share of each update in its moving average
STEPS_FOR_A_COVARIANCE, STEPS_FOR_A_NEW_BASIS = 4, 64
TINY = 1e-12  # keeps Adam's averages for an unused weight from slow, subnormal numbers


class Eigenbasis:
    """That of one weight matrix, on its left and on its right."""

    def __init__(self, weights: Tensor) -> None:
        self.weights = weights
        self.update = torch.zeros_like(weights)  # in the basis; Adam takes it for a parameter
        self.sides = [torch.eye(size) for size in weights.shape]
        self.covariances = [1e-6 * side for side in self.sides]

    def observe(self, gradient: Tensor) -> None:
        for covariance, each in zip(self.covariances, (gradient, gradient.T), strict=True):
            covariance.lerp_(each @ each.T, COVARIANCE_RATE)

    def refresh(self, moments: dict[str, Tensor]) -> None:
        """Find the new basis, and carry Adam's moments over to it."""
        sides = [torch.linalg.eigh(each.double())[1].float() for each in self.covariances]
        left, right = (new.T @ old for new, old in zip(sides, self.sides, strict=True))
        moments["exp_avg"] = left @ moments["exp_avg"] @ right.T
        moments["exp_avg_sq"] = left**2 @ moments["exp_avg_sq"] @ right.T**2
        self.sides = sides


class Soap:
    """The linear layers' matrices get a basis, and the other parameters plain AdamW."""

    def __init__(self, network: nn.Module) -> None:
        layers = [each for each in network.modules() if isinstance(each, nn.Linear)]
        matrices = [layer.weight for layer in layers if layer.out_features > 1]
        self.bases = [Eigenbasis(each) for each in matrices]
        self.others = [p for p in network.parameters() if all(p is not m for m in matrices)]
        parameters = self.others + [basis.update for basis in self.bases]
        self.adam = torch.optim.AdamW(parameters, 0, BETAS, EPSILON, WEIGHT_DECAY, fused=True)
        self.steps = 0

    @torch.no_grad()
    def step(self, learning_rate: float) -> None:
        self.steps += 1
        for parameter in self.others:
            parameter.grad += TINY
        for basis in self.bases:
            if self.steps % STEPS_FOR_A_COVARIANCE == 0:
                basis.observe(basis.weights.grad)
            if self.steps % STEPS_FOR_A_NEW_BASIS == 0:
                basis.refresh(self.adam.state[basis.update])
            left, right = basis.sides
            basis.update.zero_().grad = left.T @ basis.weights.grad @ right + TINY
        self.adam.param_groups[0]["lr"] = learning_rate
        self.adam.step()
        for basis in self.bases:
            left, right = basis.sides
            basis.weights.mul_(1 - learning_rate * WEIGHT_DECAY)
            basis.weights.addmm_(left @ basis.update, right.T)
