"""A glance at a sentence's pieces, three at a time, which tells whether the encoder would find anything in it."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from mightnot.nn.batch import PackedPieces
from mightnot.nn.pretrained import FAR_BELOW
from mightnot.schema.recipe import Recipe

WINDOW = 3


class Screen(nn.Module):
    """One logit for each factor, then for each word label that it watches."""

    def __init__(self, recipe: Recipe, embedding_size: int) -> None:
        super().__init__()
        size = recipe.screen.size
        self.norm = nn.LayerNorm(embedding_size, elementwise_affine=False)
        self.project = nn.Linear(embedding_size, WINDOW * size)
        self.narrow = nn.Linear(WINDOW * size, size)
        self.window = nn.Linear(WINDOW * size, WINDOW * size)
        self.output = nn.Linear(WINDOW * size, len(recipe.factors) + len(recipe.screen.watches))

    def table(self, embeddings: Tensor) -> Tensor:
        """What depends on a piece alone, so that export can store it for the whole vocabulary."""
        return self.narrow(functional.gelu(self.project(self.norm(embeddings))))

    def forward(self, embeddings: Tensor, pieces: PackedPieces) -> Tensor:
        codes = self.table(embeddings)
        windows = torch.cat([codes.roll(1, 0), codes, codes.roll(-1, 0)], dim=1)
        logits = self.output(functional.gelu(self.window(windows)))
        # A window on a sentence's opening or closing mark would see its neighbour.
        inner = pieces.real[:, 2:, None]
        return (logits[pieces.grid[:, 1:-1]] + ~inner * FAR_BELOW).amax(1)
