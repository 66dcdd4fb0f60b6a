"""The last step of an edit model's training: taking out of content the directions in which flips still move it."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from mightnot.schema.factors import CONTENT
from mightnot.schema.rows import Row
from mightnot.training.learner import Learner
from mightnot.training.sampler import grouped

PAIRS = 2500
PAIRS_PER_BATCH = 32


def eraser(first: Tensor, second: Tensor, directions: int) -> Tensor:
    """A projection of centred rows. It works in whitened space, since a probe finds a shift where variance is small."""
    variances, axes = torch.linalg.eigh(torch.cat([first, second]).T.cov())
    spread = variances.clamp(min=1e-8 * float(variances.max())).sqrt()
    whiten, restore = axes / spread, spread[:, None] * axes.T
    shifts = torch.linalg.svd((second - first) @ whiten, full_matrices=False).Vh[:directions]
    return torch.eye(len(axes), dtype=axes.dtype) - whiten @ shifts.T @ shifts @ restore


@torch.no_grad()
def erase_flips(learner: Learner, rows: Sequence[Row]) -> None:
    """Folds the projection into the content latent's linear map. Without pairs there is nothing to erase."""
    vae, pairs = learner.vae.eval(), [group[:2] for group in grouped(rows) if len(group) > 1]
    chosen = np.random.default_rng(learner.recipe.seed).permutation(len(pairs))[:PAIRS]
    texts = [row.text for at in chosen for row in pairs[at]]
    if not texts:
        return
    chunks = (texts[at : at + 2 * PAIRS_PER_BATCH] for at in range(0, len(texts), 2 * PAIRS_PER_BATCH))
    content = torch.cat([vae.infer(learner.featurizer.of_texts(chunk)).z[CONTENT] for chunk in chunks]).cpu().double()
    layer, size = vae.latents.mean, content.shape[1]
    projection = eraser(content[::2], content[1::2], learner.recipe.objectives.invariance.erased).to(layer.weight)
    centre = content.mean(0).to(layer.weight)
    layer.weight[-size:] = projection.T @ layer.weight[-size:]
    layer.bias[-size:] = centre + (layer.bias[-size:] - centre) @ projection
