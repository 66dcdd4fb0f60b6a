"""Where a model's training sentences lie among its latents: a Gaussian mixture to draw new ones from."""

from dataclasses import asdict, dataclass, replace
from io import BytesIO
from typing import Self

import numpy as np

from mightnot.arrays import Floats, softmax


@dataclass(frozen=True)
class Density:
    """Each array has a row for each component."""

    weights: Floats
    means: Floats
    covariances: Floats

    @classmethod
    def from_bytes(cls, content: bytes) -> Self:
        return cls(**np.load(BytesIO(content), allow_pickle=False))

    def to_bytes(self) -> bytes:
        np.savez(buffer := BytesIO(), **asdict(self))
        return buffer.getvalue()

    def scaled(self, spread: float) -> Self:
        """With each component's standard deviations multiplied by `spread`."""
        return replace(self, covariances=self.covariances * spread**2)

    def draw(self, count: int, rng: np.random.Generator, given: dict[int, float]) -> Floats:
        """Draws from the mixture on the condition that some columns have the `given` values."""
        columns, values = list(given), np.array(list(given.values()))
        covariances = self.covariances.astype(np.float64)
        among_given = covariances[:, columns][:, :, columns]
        precisions, offsets = np.linalg.inv(among_given), values - self.means[:, columns]
        surprise = np.einsum("ki,kij,kj->k", offsets, precisions, offsets) + np.linalg.slogdet(among_given)[1]
        components = rng.choice(len(self.weights), count, p=softmax(np.log(self.weights) - surprise / 2))
        z = rng.standard_normal((count, self.means.shape[1]))
        for at in np.unique(components):
            free = self.means[at] + z[components == at] @ np.linalg.cholesky(covariances[at]).T
            z[components == at] = free + (values - free[:, columns]) @ precisions[at] @ covariances[at, columns]
        return z.astype(np.float32)
