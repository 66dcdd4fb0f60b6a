"""ADV: classifiers try to read each factor from the other latents, and the VAE confuses them (equations 3-5)."""

import torch
from torch import Tensor, nn

from mightnot.nn.latents import class_logits, score_count, standardized
from mightnot.objectives.base import CriticObjective, Forward, Term, call_frozen, labelled_cross_entropy
from mightnot.schema.factors import CONTENT, MISSING
from mightnot.schema.recipe import Recipe


def entropy(logits: Tensor) -> Tensor:
    return -(logits.softmax(1) * logits.log_softmax(1)).sum(1).mean()


def _classifier(inputs: int, hidden: int | None, outputs: int) -> nn.Module:
    if hidden is None:
        return nn.Linear(inputs, outputs)
    return nn.Sequential(nn.Linear(inputs, hidden), nn.ReLU(), nn.Linear(hidden, outputs))


class Adversarial(CriticObjective):
    """With `memory`, the adversaries also learn from that many earlier rows: one batch has few rare labels."""

    past_z: Tensor
    past_labels: Tensor

    def __init__(self, recipe: Recipe) -> None:
        super().__init__()
        self.config = config = recipe.objectives.adv
        self.learning_rate, self.updates = config.learning_rate, config.updates
        self.sizes = sizes = recipe.latent_sizes
        self.factors = [factor.name for factor in recipe.factors]
        targets = [(latent, factor) for latent in sizes for factor in recipe.factors if factor.name != latent]
        self.targets = [(latent, factor.name) for latent, factor in targets]
        self.adversaries = nn.ModuleList(
            _classifier(sizes[latent], config.hidden_size if latent == CONTENT else None, score_count(factor))
            for latent, factor in targets
        )
        self.register_buffer("past_z", torch.zeros(config.memory, sum(sizes.values())))
        self.register_buffer("past_labels", torch.full((config.memory, len(self.factors)), MISSING))

    def _inputs(self, z: Tensor) -> dict[str, Tensor]:
        z = standardized(z) if self.config.standardize else z
        return dict(zip(self.sizes, z.split(list(self.sizes.values()), dim=1), strict=True))

    def _with_past(self, forward: Forward) -> tuple[Tensor, Tensor]:
        z = torch.cat(list(forward.inference.z.values()), dim=1).detach()
        labels = torch.stack([forward.batch.labels[name] for name in self.factors], dim=1)
        return torch.cat([z, self.past_z]), torch.cat([labels, self.past_labels])

    def terms(self, forward: Forward) -> dict[str, Term]:
        z = self._inputs(torch.cat(list(forward.inference.z.values()), dim=1))
        entropies = [
            entropy(class_logits(call_frozen(adversary, z[latent])))
            for (latent, _), adversary in zip(self.targets, self.adversaries, strict=True)
        ]
        return {"adv/entropy": Term(torch.stack(entropies).sum(), -self.config.weight)}

    def critic_loss(self, forward: Forward) -> Tensor:
        joined, labels = self._with_past(forward)
        z = self._inputs(joined)
        losses = [
            labelled_cross_entropy(
                class_logits(adversary(z[latent])),
                labels[:, self.factors.index(factor)],
                self.config.balanced,
            )
            for (latent, factor), adversary in zip(self.targets, self.adversaries, strict=True)
        ]
        return torch.stack(losses).sum()

    def remember(self, forward: Forward) -> None:
        self.past_z, self.past_labels = (rows[: self.config.memory] for rows in self._with_past(forward))
