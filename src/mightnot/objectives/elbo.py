"""ELBO: reconstruction, and a KL term with its own β for each latent (equation 1)."""

import torch
from torch.distributions import Normal, kl_divergence

from mightnot.objectives.base import Forward, Objective, Term
from mightnot.schema.recipe import ElboConfig


class Elbo(Objective):
    def __init__(self, config: ElboConfig) -> None:
        super().__init__()
        self.config = config

    def terms(self, forward: Forward) -> dict[str, Term]:
        terms = {"reconstruction": Term(forward.vae.reconstruction_loss(forward.batch, forward.inference), 1.0)}
        for name, posterior in forward.inference.posteriors.items():
            prior = Normal(torch.zeros_like(posterior.mean), torch.ones_like(posterior.mean), validate_args=False)
            divergence = kl_divergence(posterior, prior).sum(1).mean()
            terms[f"kl/{name}"] = Term(divergence, self.config.beta_of(name).at(forward.progress))
        return terms
