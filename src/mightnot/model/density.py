"""Where a model's training sentences lie among its latents: a Gaussian mixture to draw new ones from."""

from dataclasses import asdict, dataclass, replace
from io import BytesIO
from typing import Self

import numpy as np

from mightnot.arrays import Floats, softmax


@dataclass(frozen=True)
class Density:
    """Each array has a row for each component. A component varies along its `directions`, each a deviation long."""

    weights: Floats
    means: Floats
    directions: Floats

    @classmethod
    def from_bytes(cls, content: bytes) -> Self:
        return cls(**np.load(BytesIO(content), allow_pickle=False))

    def to_bytes(self) -> bytes:
        np.savez(buffer := BytesIO(), **asdict(self))
        return buffer.getvalue()

    def scaled(self, spread: float) -> Self:
        """With each component's standard deviations multiplied by `spread`."""
        return replace(self, directions=self.directions * spread)

    def draw(self, count: int, rng: np.random.Generator, near: dict[int, float]) -> Floats:
        """Favours the components whose means are `near` some values, by column, on the prior's scale."""
        offsets = self.means[:, list(near)] - np.array(list(near.values()))
        chosen = rng.choice(len(self.weights), count, p=softmax(np.log(self.weights) - (offsets**2).sum(1) / 2))
        steps = rng.standard_normal((count, self.directions.shape[1]), np.float32)
        return self.means[chosen] + np.einsum("nd,ndw->nw", steps, self.directions[chosen])
