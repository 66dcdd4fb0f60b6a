"""The comparer: it aligns two statements piece by piece, and sees whether what they share has the same sign.

A few more layers give each piece a topic, which finds its partner in the other statement, and a stance. A negation
or an opposite word turns the stance round, so the product of two partners' stances tells agreement from contradiction.
"""

from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from mightnot.nn.batch import PackedPieces
from mightnot.nn.pretrained import FAR_BELOW, further_layers, run_layers
from mightnot.schema.assets import Assets
from mightnot.schema.recipe import Recipe
from mightnot.schema.relations import AGREES, CONTRADICTS, RELATIONS

TRAITS, FINDINGS = 32, 64
# Constant gains, so that the few numbers that matter most are learned as fast as the many others.
SHARPNESS, SUMMARY_GAIN = 10.0, 3.0
SIGN_TO_RELATION = [2.0 * ((relation == AGREES) - (relation == CONTRADICTS)) for relation in RELATIONS]


@dataclass(frozen=True)
class Side:
    """The pieces of one statement of each pair, padded: their codes, and their ids, which are -1 on padding."""

    codes: Tensor
    ids: Tensor


class ComparerNetwork(nn.Module):
    def __init__(self, recipe: Recipe, assets: Assets) -> None:
        super().__init__()
        config, width = recipe.comparer, assets.transformer["hidden_size"]
        self.dropout, self.size = config.dropout, config.size
        self.layers: Any = further_layers(assets.transformer, config.layers)
        self.topic, self.stance, self.sign = (nn.Linear(width, self.size) for _ in range(3))
        self.traits = nn.Linear(width, TRAITS + 1)
        self.likeness = nn.Parameter(torch.tensor([1.0, 0.3]))
        self.meet = nn.Linear(2 * (self.size + TRAITS) + 3, self.size)
        self.find = nn.Linear(self.size, FINDINGS + 1)
        self.weigh = nn.Linear(4 * FINDINGS, self.size)
        self.decide = nn.Linear(self.size, len(RELATIONS))
        nn.init.ones_(self.sign.bias)

    def codes(self, states: Tensor, pieces: PackedPieces, mixed: bool = False) -> Tensor:
        """For each piece, flat: its topic, its stance, its other traits and its importance."""
        inputs = functional.dropout(states, self.dropout, self.training).unflatten(0, pieces.ids.shape)
        outputs = run_layers(self.layers, inputs, pieces, mixed)
        with torch.autocast(states.device.type, torch.bfloat16, enabled=mixed):
            topic, stance, sign, traits = (
                one(outputs).float() for one in (self.topic, self.stance, self.sign, self.traits)
            )
        return torch.cat([functional.normalize(topic), functional.normalize(stance * sign.tanh()), traits], 1)

    def relate(self, left: Side, right: Side, mixed: bool = False) -> tuple[Tensor, Tensor, Tensor]:
        """Each pair's logits for the relations, and on either side each piece's logit for lying in the claim."""
        cosines = left.codes[..., : self.size] @ right.codes[..., : self.size].mT
        same = (left.ids[:, :, None] == right.ids[:, None]).float()
        pooled, signs, claims = zip(
            self._seen_from(left, right, cosines, same, mixed),
            self._seen_from(right, left, cosines.mT, same.mT, mixed),
            strict=True,
        )
        logits = self.decide(functional.gelu(self.weigh(torch.cat(pooled, 1))))
        return logits + (signs[0] + signs[1]) * logits.new_tensor(SIGN_TO_RELATION), *claims

    def _seen_from(
        self, own: Side, other: Side, cosines: Tensor, same: Tensor, mixed: bool
    ) -> tuple[Tensor, Tensor, Tensor]:
        sizes = [self.size, self.size, TRAITS, 1]
        likeness = SHARPNESS * (self.likeness[0] * cosines + self.likeness[1] * same)
        shares = (likeness + FAR_BELOW * (other.ids < 0)[:, None]).softmax(2)
        topic, stance, traits, importance = own.codes.split(sizes, 2)
        its_topic, its_stance, its_traits, _ = (shares @ other.codes).split(sizes, 2)
        topics, stances = topic * its_topic, stance * its_stance
        sign = stances.sum(2, keepdim=True)
        summary = torch.cat([sign, topics.sum(2, keepdim=True), (shares * same).sum(2, keepdim=True)], 2)
        features = torch.cat([self.size * stances, self.size * topics, traits, its_traits, SUMMARY_GAIN * summary], 2)
        with torch.autocast(features.device.type, torch.bfloat16, enabled=mixed):
            found, claim = self.find(functional.gelu(self.meet(features))).float().split([FINDINGS, 1], 2)
        padding = FAR_BELOW * (own.ids < 0)[..., None]
        weights = (importance + functional.logsigmoid(claim) + padding).softmax(1)
        pooled = torch.cat([(weights * found).sum(1), (found + padding).amax(1)], 1)
        return pooled, (weights * sign).sum(1), claim[..., 0]
