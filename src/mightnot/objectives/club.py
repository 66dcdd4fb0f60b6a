"""MIN: the CLUB upper bound on the mutual information of each pair of latents (equation 6)."""

from itertools import combinations

import torch
from torch import Tensor, nn

from mightnot.objectives.base import CriticObjective, Forward, Term, call_frozen
from mightnot.schema.recipe import Recipe


class Club(nn.Module):
    """A Gaussian q(y | x), whose forward pass is the bound."""

    def __init__(self, x_size: int, y_size: int, hidden: int) -> None:
        super().__init__()
        self.mean = nn.Sequential(nn.Linear(x_size, hidden), nn.ReLU(), nn.Linear(hidden, y_size))
        self.logvar = nn.Sequential(nn.Linear(x_size, hidden), nn.ReLU(), nn.Linear(hidden, y_size), nn.Tanh())

    def negative_log_likelihood(self, x: Tensor, y: Tensor) -> Tensor:
        logvar = self.logvar(x)
        return ((y - self.mean(x)).square() / logvar.exp() + logvar).sum(1).mean() / 2

    def forward(self, x: Tensor, y: Tensor) -> Tensor:
        mean = self.mean(x)
        paired = (y - mean).square()
        # The average over every y of the batch needs only their mean and variance.
        unpaired = (y.mean(0) - mean).square() + y.var(0, correction=0)
        return ((unpaired - paired) / (2 * self.logvar(x).exp())).sum(1).mean()


class MutualInformation(CriticObjective):
    def __init__(self, recipe: Recipe) -> None:
        super().__init__()
        config, sizes = recipe.objectives.min, recipe.latent_sizes
        self.weight, self.learning_rate, self.clip_norm = (
            config.weight,
            config.learning_rate,
            config.clip_norm,
        )
        # Content comes last, so it is always the condition: predicting a narrow latent is the easier task.
        self.clubs = {(x, y): Club(sizes[x], sizes[y], config.hidden_size) for y, x in combinations(sizes, 2)}
        self.estimators = nn.ModuleList(self.clubs.values())

    def terms(self, forward: Forward) -> dict[str, Term]:
        z = forward.inference.z
        bounds = [call_frozen(club, z[x], z[y]) for (x, y), club in self.clubs.items()]
        return {"min/club": Term(torch.stack(bounds).sum(), self.weight)}

    def critic_loss(self, forward: Forward) -> Tensor:
        z = {name: sample.detach() for name, sample in forward.inference.z.items()}
        return torch.stack([club.negative_log_likelihood(z[x], z[y]) for (x, y), club in self.clubs.items()]).sum()
