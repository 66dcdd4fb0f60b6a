"""What every objective shares."""

from collections.abc import Iterable
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.func import functional_call
from torch.nn import functional

from mightnot.errors import PartError
from mightnot.nn.batch import Batch
from mightnot.nn.vae import Inference, Vae


@dataclass(frozen=True)
class Term:
    """One named part of a loss. `value` is reported, and `weight` times it is minimised."""

    value: Tensor
    weight: float


@dataclass(frozen=True)
class Forward:
    """One pass of the VAE; `progress` runs from 0 to 1 over a run."""

    vae: Vae
    batch: Batch
    inference: Inference
    progress: float


class Objective(nn.Module):
    def terms(self, forward: Forward) -> dict[str, Term]:
        """Penalties on the VAE."""
        raise NotImplementedError


class CriticObjective(Objective):
    """An objective with networks of its own, which its own optimiser trains against the VAE."""

    learning_rate: float
    clip_norm: float | None = None
    updates = 1

    def critic_loss(self, forward: Forward) -> Tensor:
        """Reaches this objective's parameters, and never the VAE's."""
        raise NotImplementedError

    def remember(self, forward: Forward) -> None:
        """Called once a step, after the critic's updates."""


def all_terms(objectives: Iterable[Objective], forward: Forward) -> dict[str, Term]:
    terms: dict[str, Term] = {}
    for objective in objectives:
        for name, term in objective.terms(forward).items():
            if name in terms or name == "loss":
                raise PartError(f"{type(objective).__name__} gives a term the name {name!r}, which is taken; rename it")
            terms[name] = term
    return terms


def call_frozen(module: nn.Module, *inputs: Tensor) -> Tensor:
    """Gradients pass through to the inputs and leave the module's parameters alone."""
    return functional_call(module, {name: weight.detach() for name, weight in module.named_parameters()}, inputs)


def labelled_cross_entropy(logits: Tensor, labels: Tensor, balanced: bool = False) -> Tensor:
    """The mean over rows that have a label, or over classes if `balanced`; zero if no row has."""
    members = (labels[:, None] == torch.arange(logits.shape[1], device=labels.device)).float()
    if balanced:
        members = members / members.sum(0).clamp(min=1)
    return -(members * functional.log_softmax(logits, dim=1)).sum() / members.sum().clamp(min=1)
