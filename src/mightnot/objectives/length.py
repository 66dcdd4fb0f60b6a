"""An adversary that reads a sentence's length from content, which the VAE then hides."""

from torch import Tensor, nn

from mightnot.nn.latents import standardized
from mightnot.objectives.base import CriticObjective, Forward, Term, call_frozen
from mightnot.schema.factors import CONTENT
from mightnot.schema.recipe import LengthConfig


class LengthAdversary(CriticObjective):
    """The penalty is the variance of the adversary's guesses: it is zero when content tells it nothing."""

    def __init__(self, config: LengthConfig, content_size: int) -> None:
        super().__init__()
        self.weight, self.learning_rate, self.updates = config.weight, config.learning_rate, config.updates
        self.guess = nn.Sequential(
            nn.Linear(content_size, config.hidden_size), nn.ReLU(), nn.Linear(config.hidden_size, 1)
        )

    def terms(self, forward: Forward) -> dict[str, Term]:
        guesses = call_frozen(self.guess, standardized(forward.inference.z[CONTENT]))
        return {"length/spread": Term(guesses.var(correction=0), self.weight)}

    def critic_loss(self, forward: Forward) -> Tensor:
        assert forward.batch.lengths is not None
        guesses = self.guess(standardized(forward.inference.z[CONTENT].detach()))[:, 0]
        return (guesses - standardized(forward.batch.lengths)).square().mean()
