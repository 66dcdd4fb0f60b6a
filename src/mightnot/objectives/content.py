"""Objectives for the content latent: flips share it, and it keeps the pretrained sense of similarity."""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor

from mightnot.nn.featurizer import Featurizer
from mightnot.nn.vae import Vae
from mightnot.objectives.base import Forward, Objective, Term
from mightnot.schema.factors import CONTENT
from mightnot.schema.recipe import SimilarityConfig

FIT_BATCH = 64


class Invariance(Objective):
    """The squared distance between the content of a sentence and of its flip, over that of two strangers."""

    def __init__(self, weight: float) -> None:
        super().__init__()
        self.weight = weight

    def terms(self, forward: Forward) -> dict[str, Term]:
        content, pairs = forward.inference.posteriors[CONTENT].mean, forward.batch.pairs
        if pairs is None:
            return {"invariance": Term(content.new_zeros(()), self.weight)}
        distance = (content[pairs[:, 0]] - content[pairs[:, 1]]).square().sum(1).mean()
        return {"invariance": Term(distance / (2 * content.var(0, correction=0).sum() + 1e-6), self.weight)}


class Similarity(Objective):
    """Pulls content towards the leading principal components of the untouched encoder's embedding."""

    centre: Tensor
    basis: Tensor

    def __init__(
        self,
        config: SimilarityConfig,
        embed: Callable[[Sequence[str]], Tensor],
        embedding_size: int,
        size: int,
    ) -> None:
        super().__init__()
        self.config, self.embed = config, embed
        self.register_buffer("centre", torch.zeros(embedding_size))
        self.register_buffer("basis", torch.zeros(embedding_size, size))

    def terms(self, forward: Forward) -> dict[str, Term]:
        # The reference costs a pass of a deeper network, so only a few rows of each batch get one.
        rows = slice(None, None, -(-forward.batch.size // self.config.rows_per_step))
        target = (self.embed(forward.batch.texts[rows]) - self.centre) @ self.basis
        content = forward.inference.z[CONTENT][rows]
        return {"similarity": Term((content - target).square().mean(), self.config.weight)}

    @torch.no_grad()
    def fit(self, vae: Vae, featurizer: Featurizer, texts: Sequence[str], start_content: bool) -> None:
        """Find the components; with `start_content`, start the content map at the ridge regression onto them."""
        chunks = [texts[at : at + FIT_BATCH] for at in range(0, len(texts), FIT_BATCH)]
        reference = torch.cat([self.embed(chunk) for chunk in chunks]).cpu()
        centred, size = reference - reference.mean(0), self.basis.shape[1]
        basis = torch.linalg.eigh(centred.T @ centred).eigenvectors.flip(1)[:, :size]
        basis = torch.nn.functional.pad(basis, (0, size - basis.shape[1]))
        basis /= (centred @ basis).std()
        self.centre.copy_(reference.mean(0))
        self.basis.copy_(basis)
        if not start_content:
            return
        width = len(self.centre)
        pooled = torch.cat([vae.encoder(featurizer.of_texts(chunk)).summary[:, :width] for chunk in chunks]).cpu()
        inputs = pooled - pooled.mean(0)
        gram = inputs.T @ inputs
        weight = torch.linalg.solve(gram + 0.1 * gram.diag().mean() * torch.eye(width), inputs.T @ centred @ basis)
        vae.latents.mean.weight[-size:] = 0
        vae.latents.mean.weight[-size:, :width] = weight.T
        vae.latents.mean.bias[-size:] = -pooled.mean(0) @ weight
