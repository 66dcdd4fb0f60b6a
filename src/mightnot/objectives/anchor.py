"""Keeps a fine-tuned model near the one that it started from, wherever the labels do not ask for a change."""

import torch
from torch import Tensor
from torch.nn import functional

from mightnot.nn.edit import EditDecoder, steering_features
from mightnot.nn.vae import Inference, Vae
from mightnot.objectives.base import Forward, Objective, Term
from mightnot.schema.factors import CONTENT, MISSING


class Anchor(Objective):
    """Users' rows have labels but no edits, cues or pairs, so the starting model teaches the rest."""

    def __init__(self, weight: float, start: Vae) -> None:
        super().__init__()
        self.weight = weight
        # In a tuple, so that it stays out of checkpoints.
        self._start = (start.eval().requires_grad_(False),)

    def terms(self, forward: Forward) -> dict[str, Term]:
        (start,), batch = self._start, forward.batch
        with torch.no_grad():
            before = start.infer(batch)
        undisputed = torch.stack([_undisputed(forward, start, before, name) for name in start.heads], dim=1)
        moved = torch.stack([_distances(forward, before, name) for name in start.heads], dim=1)
        sums = {"content": _distances(forward, before, CONTENT).sum(), "factors": (moved * undisputed).sum()}
        if batch.pieces:
            row_of_word = batch.pieces.sentence.flatten()[batch.pieces.words]
            sums["cues"] = (_cue_divergences(forward.inference, before) * undisputed[row_of_word]).sum()
        if isinstance(start.decoder, EditDecoder):
            sums["edits"] = _edit_divergence(forward, start, before)
        return {f"anchor/{name}": Term(batch.per_row(value), self.weight) for name, value in sums.items()}


def _distances(forward: Forward, before: Inference, latent: str) -> Tensor:
    """How far each of this process's rows has moved in one latent."""
    moved = forward.inference.posteriors[latent].mean[forward.batch.own] - before.posteriors[latent].mean
    return moved.square().mean(1)


def _undisputed(forward: Forward, start: Vae, before: Inference, factor: str) -> Tensor:
    labels = forward.batch.labels[factor][forward.batch.own]
    return (labels == MISSING) | (labels == start.heads[factor](before.z[factor]).argmax(1))


def _cue_divergences(now: Inference, before: Inference) -> Tensor:
    logits, old = now.encoded.cue_logits, before.encoded.cue_logits
    assert logits is not None and old is not None
    return old.sigmoid() * (old - logits) + functional.softplus(logits) - functional.softplus(old)


def _edit_logits(vae: Vae, inference: Inference) -> tuple[Tensor, Tensor]:
    """The tags' logits and the outcomes' votes for every word, under every move of one factor."""
    decoder, states = vae.decoder, inference.encoded.word_states
    assert isinstance(decoder, EditDecoder) and states is not None
    rises = torch.eye(len(vae.heads), device=states.device)
    first_wording = torch.zeros(2 * len(rises), dtype=torch.long, device=states.device)
    steering = steering_features(torch.cat([rises, -rises]), first_wording, decoder.variants)
    logits = decoder(decoder.word(states)[:, None], steering)
    return logits[..., : decoder.tag_count], logits[..., decoder.tag_count :]


def _edit_divergence(forward: Forward, start: Vae, before: Inference) -> Tensor:
    (tags, votes), (old_tags, old_votes) = _edit_logits(forward.vae, forward.inference), _edit_logits(start, before)
    divergence = functional.kl_div(tags.log_softmax(-1), old_tags.softmax(-1), reduction="sum")
    return divergence + (votes - old_votes).square().mean((1, 2)).sum()
