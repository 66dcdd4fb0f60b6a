"""The comparer's objective: each pair's relation, and the words that decide it."""

import torch
from torch import Tensor
from torch.nn import functional

from mightnot.nn.batch import IGNORED, PackedPieces
from mightnot.nn.comparer import Side
from mightnot.nn.pretrained import FAR_BELOW
from mightnot.objectives.base import Forward, Objective, Term

CLAIM_WEIGHT = 0.3
# Model-labelled relations are not always right, and a pair that is learned by heart teaches nothing more.
SMOOTHING = 0.01


class Counterparts(Objective):
    def terms(self, forward: Forward) -> dict[str, Term]:
        network, pieces, states = forward.vae.comparer, forward.batch.pieces, forward.inference.encoded.piece_states
        assert network and pieces and states is not None
        codes, relations, claims = network.codes(states, pieces, forward.vae.mixed), [], []
        for group in forward.batch.counterparts:
            targets = (group.left_claims, group.right_claims)
            left, right = (_side(codes, pieces, *side) for side in zip(group.texts, targets, strict=True))
            logits, *found = network.relate(left, right, forward.vae.mixed)
            chances = logits.log_softmax(1)
            right_ones = (chances + FAR_BELOW * ~group.allowed).logsumexp(1)
            relations.append(-(1 - SMOOTHING) * right_ones - SMOOTHING * chances.mean(1))
            claims.append(_claim_loss(torch.cat(found, 1), torch.cat(targets, 1)))
        return {
            "comparer/relation": Term(torch.cat(relations).mean(), 1.0),
            "comparer/claim": Term(torch.cat(claims).mean(), CLAIM_WEIGHT),
        }


def _side(codes: Tensor, pieces: PackedPieces, texts: Tensor, like: Tensor) -> Side:
    places, real = (functional.pad(one[texts], (0, like.shape[1] - one.shape[1])) for one in (pieces.grid, pieces.real))
    ids = pieces.ids.flatten()[places].masked_fill(~real, -1)
    return Side(codes.index_select(0, places.flatten()).unflatten(0, places.shape), ids)


def _claim_loss(logits: Tensor, targets: Tensor) -> Tensor:
    known = (targets != IGNORED).float()
    losses = functional.binary_cross_entropy_with_logits(logits, (targets == 1).float(), known, reduction="none")
    return losses.sum(1) / known.sum(1).clamp(min=1)
