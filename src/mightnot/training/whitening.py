"""Momentum, whitened across each matrix's inputs (one-sided Shampoo)."""

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor

from mightnot.nn.matmul import product

MOMENTUM = 0.9
COVARIANCE_MEMORY = 0.9
MEASURE_EVERY = 4
INVERT_EVERY = 20
DAMPING = 0.01
# About the size of Adam's updates, so that both take one learning rate.
UPDATE_RMS = 0.2


class WhitenedMomentum(torch.optim.Optimizer):
    """An autoencoder must open many directions, and Adam's low-rank updates open them one by one.

    Whitening moves along all at once. The whitener is refreshed seldom, so a step costs one matmul a matrix.
    """

    def __init__(self, matrices: Iterable[Tensor], lr: float, mixed: bool = False) -> None:
        super().__init__(matrices, {"lr": lr})
        self._type = torch.bfloat16 if mixed else torch.float32

    @torch.no_grad()
    def step(self, closure: Any = None) -> None:  # type: ignore[override]
        for group in self.param_groups:
            for matrix in group["params"]:
                if matrix.grad is not None:
                    update = self._direction(matrix.grad, self.state[matrix]).float()
                    scale = UPDATE_RMS * matrix.numel() ** 0.5 / (update.norm() + 1e-20)
                    matrix.addcmul_(update, scale, value=-group["lr"])

    def _direction(self, gradient: Tensor, state: dict[str, Tensor]) -> Tensor:
        if not state:
            state["step"] = torch.zeros(())
            state["momentum"] = torch.zeros_like(gradient)
            state["covariance"] = gradient.new_zeros(gradient.shape[1], gradient.shape[1])
        step = int(state["step"])
        state["step"] += 1
        state["momentum"].lerp_(gradient, 1 - MOMENTUM)
        early = step < INVERT_EVERY
        if early or step % MEASURE_EVERY == 0:
            rounded = gradient.to(self._type)
            state["covariance"].mul_(COVARIANCE_MEMORY).add_(product(rounded.T, rounded))
        if step % (MEASURE_EVERY if early else INVERT_EVERY) == 0:
            # MPS has no eigh; a non-finite loss is the loop's to report.
            covariance = state["covariance"] if gradient.is_cuda else state["covariance"].cpu()
            values, vectors = torch.linalg.eigh(covariance.nan_to_num(0, 0, 0))
            relative = values.clamp(min=0) / (values.mean() + 1e-30)
            state["whitener"] = ((vectors * (relative + DAMPING).rsqrt()) @ vectors.T).to(gradient.device)
        return product(state["momentum"].lerp(gradient, 1 - MOMENTUM).to(self._type), state["whitener"].to(self._type))
