"""The edit decoder: a tag for each word, steered by a change in the factor latents."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from mightnot.nn.batch import IGNORED, EditTargets
from mightnot.schema.assets import Assets
from mightnot.schema.recipe import EditConfig


def steering_features(shift: Tensor, variant: Tensor, variants: int) -> Tensor:
    """How far each factor rises and falls, placed in the block of the wording asked for."""
    moves = torch.cat([shift.relu(), (-shift).relu()], dim=1)
    return (functional.one_hot(variant, variants)[:, :, None] * moves[:, None]).flatten(1)


class EditDecoder(nn.Module):
    """Each word also votes on the outcome: 0 is an edit, and the others are the reasons to refuse."""

    def __init__(self, config: EditConfig, state_size: int, factors: int, assets: Assets) -> None:
        super().__init__()
        self.variants = assets.variants
        self.tag_count = len(assets.tags)
        self.word = nn.Linear(state_size, config.hidden_size)
        self.gain = nn.Linear(2 * factors * assets.variants, config.hidden_size)
        self.offset = nn.Linear(2 * factors * assets.variants, config.hidden_size)
        self.output = nn.Linear(config.hidden_size, self.tag_count + 1 + len(assets.refusals))
        with torch.no_grad():
            self.gain.bias.fill_(1.0)
            nn.init.normal_(self.gain.weight, std=0.7)
            nn.init.normal_(self.offset.weight, std=0.5)
            self.output.bias[0] = 7.0  # nearly every word is kept

    def forward(self, projected: Tensor, steering: Tensor) -> Tensor:
        """Tag logits, then outcome votes, for words already passed through `self.word`."""
        return self.output(functional.gelu(projected * self.gain(steering) + self.offset(steering)))

    def loss(self, word_states: Tensor, shift: Tensor, edits: EditTargets) -> Tensor:
        """Negative log-likelihood of the tags and outcomes, summed. `shift` has a row for each edit."""
        steering = steering_features(shift, edits.variant, self.variants)
        logits = self(self.word(word_states)[edits.word], steering[edits.edit])
        tags, votes = logits[:, : self.tag_count], logits[:, self.tag_count :]
        outcomes = votes.new_zeros(len(shift), votes.shape[1]).scatter_reduce(
            0, edits.edit[:, None].expand_as(votes), votes, "amax", include_self=False
        )
        tag_loss = functional.cross_entropy(tags, edits.tag, ignore_index=IGNORED, reduction="sum")
        return tag_loss + functional.cross_entropy(outcomes, edits.outcome, reduction="sum")
