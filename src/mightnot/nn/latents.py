"""Gaussian latents, and the linear heads that read a factor from its latent."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.distributions import Normal
from torch.nn import functional

from mightnot.schema.factors import Factor
from mightnot.schema.recipe import LatentsConfig

LOGVAR_LIMIT = 12.0
CLASS_MEAN_MEMORY = 0.98


@dataclass(frozen=True)
class Encoded:
    """An encoder's output. Only a pretrained encoder has a state and cue logits for each word."""

    summary: Tensor
    word_states: Tensor | None = None
    cue_logits: Tensor | None = None


class GaussianLatents(nn.Module):
    """One linear map per latent, computed side by side."""

    def __init__(self, config: LatentsConfig, summary_size: int, sizes: dict[str, int]) -> None:
        super().__init__()
        self.sizes = sizes
        self.tanh_logvar = config.tanh_logvar
        self.mean = nn.Linear(summary_size, sum(sizes.values()))
        self.logvar = nn.Linear(summary_size, sum(sizes.values()))
        nn.init.zeros_(self.logvar.weight)
        nn.init.constant_(self.logvar.bias, config.initial_logvar)

    def forward(self, summary: Tensor) -> dict[str, Normal]:
        logvar = self.logvar(summary)
        logvar = logvar.tanh() if self.tanh_logvar else logvar.clamp(-LOGVAR_LIMIT, LOGVAR_LIMIT)
        widths = list(self.sizes.values())
        parts = zip(self.sizes, self.mean(summary).split(widths, 1), (logvar / 2).exp().split(widths, 1), strict=True)
        # Validating the arguments would wait for the device.
        return {name: Normal(mean, std, validate_args=False) for name, mean, std in parts}


def class_logits(scores: Tensor) -> Tensor:
    """A binary classifier has one score; against a zero, its softmax is its sigmoid."""
    return functional.pad(scores, (1, 0)) if scores.shape[1] == 1 else scores


def score_count(factor: Factor) -> int:
    return 1 if factor.binary else len(factor.classes)


class FactorHead(nn.Module):
    """Classifies a factor from its latent, and tracks where each class lies in it."""

    class_sums: Tensor
    class_counts: Tensor

    def __init__(self, factor: Factor) -> None:
        super().__init__()
        self.linear = nn.Linear(factor.size, score_count(factor))
        if factor.binary:
            # So the second class is always the positive end, and no run starts from a slope near zero.
            nn.init.constant_(self.linear.weight, factor.size**-0.5)
            nn.init.zeros_(self.linear.bias)
        self.register_buffer("class_sums", torch.zeros(len(factor.classes), factor.size))
        self.register_buffer("class_counts", torch.zeros(len(factor.classes), 1))

    def forward(self, z: Tensor) -> Tensor:
        return class_logits(self.linear(z))

    @property
    def class_means(self) -> Tensor:
        return self.class_sums / self.class_counts.clamp(min=1e-20)

    @torch.no_grad()
    def observe(self, mean: Tensor, labels: Tensor) -> None:
        members = (torch.arange(len(self.class_sums), device=labels.device)[:, None] == labels).float()
        self.class_sums.mul_(CLASS_MEAN_MEMORY).add_(members @ mean)
        self.class_counts.mul_(CLASS_MEAN_MEMORY).add_(members.sum(1, keepdim=True))
