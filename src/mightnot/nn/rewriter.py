"""The rewriter: a few more transformer layers over the encoder's word states, steered by the latents' targets.

Over a statement it gives tags and says whether to refuse. Over an edited one it is the judge.
"""

from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from mightnot.editing.steering import steering_width
from mightnot.nn.batch import PackedPieces
from mightnot.nn.pretrained import FAR_BELOW, further_layers, run_layers
from mightnot.schema.assets import Assets
from mightnot.schema.recipe import Recipe


@dataclass(frozen=True)
class Rewriting:
    """For each word: its tags' logits, and its votes on the outcome (to edit, or why to refuse) and the verdict."""

    tags: Tensor
    votes: Tensor


class RewriterNetwork(nn.Module):
    def __init__(self, recipe: Recipe, assets: Assets) -> None:
        super().__init__()
        self.dropout, size = recipe.rewriter.dropout, assets.transformer["hidden_size"]
        self.layers: Any = further_layers(assets.transformer, recipe.rewriter.layers)
        self.steer = nn.Linear(steering_width(len(recipe.factors)), size)
        self.tags = nn.Linear(size, len(assets.rewriter_tags))
        self.votes = nn.Linear(size, len(assets.rewriter_refusals) + 2)
        with torch.no_grad():
            nn.init.normal_(self.steer.weight, std=0.2)
            self.steer.bias.zero_()
            self.tags.bias[0] = 8.0  # nearly every word is kept

    def forward(self, states: Tensor, steering: Tensor, lanes: PackedPieces, mixed: bool = False) -> Rewriting:
        """The words of all statements lie end to end, and `lanes` packs their places."""
        inputs = functional.dropout(states, self.dropout, self.training) + self.steer(steering)
        packed = inputs.index_select(0, lanes.ids.flatten()).unflatten(0, lanes.ids.shape)
        outputs = run_layers(self.layers, packed, lanes, mixed).index_select(0, lanes.words)
        return Rewriting(self.tags(outputs), self.votes(outputs))


def counted_votes(votes: Tensor, lanes: PackedPieces) -> Tensor:
    """For each statement, the mean of its words' votes plus the strongest, so that one bad word can decide."""
    grid = votes.new_zeros(*lanes.real.shape, votes.shape[1]).masked_scatter(lanes.real[..., None], votes)
    return grid.sum(1) / lanes.real.sum(1, keepdim=True) + (grid + ~lanes.real[..., None] * FAR_BELOW).amax(1)
