"""ELBO: reconstruction, and a KL term with its own β for each latent (equation 1)."""

from torch import Tensor
from torch.nn.functional import normalize

from mightnot.objectives.base import Forward, Objective, Term
from mightnot.schema.factors import CONTENT
from mightnot.schema.recipe import ElboConfig


def squared_correlations(values: Tensor) -> Tensor:
    """The sum over all pairs of distinct dimensions.

    The prior's dimensions are independent, but a small β in a short run lets content copy the sentence's length
    into a dozen of them.
    """
    unit = normalize(values - values.mean(0), dim=0)
    return 2 * (unit.T @ unit).triu(1).square().sum()


class Elbo(Objective):
    def __init__(self, config: ElboConfig) -> None:
        super().__init__()
        self.config = config

    def terms(self, forward: Forward) -> dict[str, Term]:
        terms = {"reconstruction": Term(forward.vae.reconstruction_loss(forward.batch, forward.inference), 1.0)}
        for name, posterior in forward.inference.posteriors.items():
            terms[f"kl/{name}"] = Term(posterior.divergence().mean(), self.config.beta_of(name).at(forward.progress))
        if self.config.decorrelation:
            redundancy = squared_correlations(forward.inference.posteriors[CONTENT].mean)
            terms["decorrelation"] = Term(redundancy, self.config.decorrelation)
        return terms
