"""Gaussian and discrete latents, and the linear heads that read a factor from its latent."""

import math
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from mightnot.nn.batch import Batch
from mightnot.schema.factors import CONTENT, Factor
from mightnot.schema.recipe import LatentsConfig

LOGVAR_LIMIT = 12.0
CLASS_MEAN_MEMORY = 0.98
OPEN_INTERVAL = 1e-6


@dataclass(frozen=True)
class Encoded:
    """An encoder's output. Only a pretrained encoder has a state and cue logits for each word."""

    summary: Tensor
    word_states: Tensor | None = None
    cue_logits: Tensor | None = None
    piece_states: Tensor | None = None


class Encoder(nn.Module):
    summary_size: int

    def forward(self, batch: Batch, mixed: bool = False) -> Encoded:
        """A float32 summary of each of this process's rows. With `mixed`, the work may be done in bfloat16."""
        raise NotImplementedError


@dataclass(frozen=True)
class Gaussian:
    mean: Tensor
    scale: Tensor

    def sample(self, uniform: Tensor) -> Tensor:
        return self.mean + self.scale * 2**0.5 * (2 * uniform - 1).erfinv()

    def divergence(self) -> Tensor:
        """KL from the standard normal, for each row."""
        return ((self.mean.square() + self.scale.square() - 1) / 2 - self.scale.log()).sum(1)


@dataclass(frozen=True)
class Discrete:
    """One of several classes, written as +1 among -1s; a single score stands for two classes."""

    scores: Tensor
    temperature: float

    @property
    def logits(self) -> Tensor:
        return class_logits(self.scores)

    @property
    def mean(self) -> Tensor:
        """The likeliest class: the decoder has seen nothing between two."""
        return self._code(_one_hot(self.logits))

    @property
    def scale(self) -> Tensor:
        return torch.zeros_like(self.scores)

    def sample(self, uniform: Tensor) -> Tensor:
        """Gumbel-softmax: a hard draw, with the gradient of the soft one."""
        # The difference of two Gumbel draws is logistic.
        noise = uniform.logit() if self.scores.shape[1] == 1 else -(-uniform.log()).log()
        soft = (class_logits(self.scores + noise) / self.temperature).softmax(1)
        return self._code(_one_hot(soft) + (soft - soft.detach()))

    def divergence(self) -> Tensor:
        """KL from the uniform distribution, for each row."""
        logits = self.logits
        return (logits.softmax(1) * logits.log_softmax(1)).sum(1) + math.log(logits.shape[1])

    def _code(self, one_hot: Tensor) -> Tensor:
        return 2 * one_hot[:, -self.scores.shape[1] :] - 1


def _one_hot(scores: Tensor) -> Tensor:
    return torch.zeros_like(scores).scatter_(1, scores.argmax(1, keepdim=True), 1.0)


class Latents(nn.Module):
    """One linear map per latent, computed side by side."""

    def __init__(self, config: LatentsConfig, summary_size: int, sizes: dict[str, int]) -> None:
        super().__init__()
        self.config, self.sizes = config, sizes
        self.mean = nn.Linear(summary_size, sum(sizes.values()))
        self.logvar = nn.Linear(summary_size, sum(sizes.values()))
        nn.init.zeros_(self.logvar.weight)
        nn.init.constant_(self.logvar.bias, config.initial_logvar)

    def forward(self, summary: Tensor) -> dict[str, Gaussian | Discrete]:
        config, logvar = self.config, self.logvar(summary)
        logvar = logvar.tanh() if config.tanh_logvar else logvar.clamp(-LOGVAR_LIMIT, LOGVAR_LIMIT)
        means, scales = self._split(self.mean(summary)), self._split((logvar / 2).exp())
        return {
            name: Discrete(mean, config.temperature)
            if config.discrete and name != CONTENT
            else Gaussian(mean, scales[name])
            for name, mean in means.items()
        }

    def sample(self, posteriors: dict[str, Gaussian | Discrete], uniform: Tensor | None) -> dict[str, Tensor]:
        if uniform is None:
            rows = len(posteriors[CONTENT].mean)
            uniform = torch.rand(rows, self.mean.out_features, device=self.mean.weight.device)
        noise = self._split(uniform.clamp(OPEN_INTERVAL, 1 - OPEN_INTERVAL))
        return {name: posterior.sample(noise[name]) for name, posterior in posteriors.items()}

    def _split(self, joined: Tensor) -> dict[str, Tensor]:
        return dict(zip(self.sizes, joined.split(list(self.sizes.values()), 1), strict=True))


def standardized(values: Tensor) -> Tensor:
    """Critics read this, as probes do: else shrinking a latent would fool them."""
    return (values - values.mean(0)) / (values.var(0, correction=0) + 1e-6).sqrt()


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
        # Without any label the sums would fade to nothing, and take a starting model's means with them.
        memory = torch.where(members.any(), CLASS_MEAN_MEMORY, 1.0)
        self.class_sums.mul_(memory).add_(members @ mean)
        self.class_counts.mul_(memory).add_(members.sum(1, keepdim=True))
