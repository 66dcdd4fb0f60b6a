"""The output layer and its cross-entropy, fused."""

from typing import Any

import torch
from torch import Tensor, nn

from mightnot.nn.matmul import compute_type, product, weight_gradient

ROWS_AT_A_TIME = 256


class _CrossEntropy(torch.autograd.Function):
    """Joins work that is already done to the graph. `errors` is the loss's gradient at the logits."""

    @staticmethod
    def forward(ctx: Any, states: Tensor, weight: Tensor, bias: Tensor, errors: Tensor, loss: Tensor) -> Tensor:
        ctx.save_for_backward(states, weight, errors)
        return loss.clone()

    @staticmethod
    def backward(ctx: Any, scale: Tensor) -> tuple[Tensor | None, ...]:  # type: ignore[override]
        states, weight, errors = ctx.saved_tensors
        d_weight = weight_gradient(errors, states * scale)
        return product(errors, weight) * scale, d_weight, errors.sum(0) * scale, None, None


class WordLoss:
    """Takes the states of `targets` a stretch at a time, so that words can be sampled in between.

    All stretches share one tokens × vocabulary buffer, and one product for the weights' gradient.
    """

    def __init__(self, output: nn.Linear, targets: Tensor) -> None:
        self._type = compute_type(output.weight)
        self._weight, self._bias = output.weight.to(self._type), output.bias.to(self._type)
        self._targets = (torch.arange(len(targets), device=targets.device), targets)
        # Few distinct sizes, so that the next step's buffer fits the hole that this one leaves.
        room = -(-len(targets) // ROWS_AT_A_TIME) * ROWS_AT_A_TIME
        self._probabilities = self._weight.new_empty(room, len(self._weight))[: len(targets)]
        self._states: list[Tensor] = []
        self._done = 0

    def add(self, states: Tensor) -> Tensor:
        """The next word's probabilities for each of the states."""
        self._states.append(states.to(self._type))
        start, self._done = self._done, self._done + len(states)
        with torch.no_grad():
            logits = product(self._states[-1], self._weight.T, self._bias)
            return torch.softmax(logits, 1, out=self._probabilities[start : self._done])

    def total(self) -> Tensor:
        """Negative log-likelihood, summed over the tokens."""
        right = self._probabilities[self._targets]
        loss = -right.float().clamp(min=torch.finfo(torch.float32).tiny).log().sum()
        # Not scatter_, which in bfloat16 copies the whole buffer twice.
        errors = self._probabilities.index_put_(self._targets, right - 1)
        return _CrossEntropy.apply(torch.cat(self._states), self._weight, self._bias, errors, loss)
