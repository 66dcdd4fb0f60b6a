"""Keeps a fine-tuned model near the one that it started from, wherever the labels do not ask for a change."""

from collections.abc import Callable, Collection
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from mightnot.nn.batch import IGNORED, Batch, on_device, pack_anchors, pack_runs
from mightnot.nn.edit import EditDecoder, steering_features
from mightnot.nn.rewriter import RewriterNetwork, counted_votes
from mightnot.nn.vae import Inference, Vae
from mightnot.nn.words import WordNetwork
from mightnot.objectives.base import Forward, Objective, Term
from mightnot.schema.factors import CONTENT, MISSING

REWRITER_WEIGHT, LOG_ODDS_WEIGHT, STATES_WEIGHT = 2.5, 0.3, 5.0


class Anchor(Objective):
    """Users' rows have labels but no edits, cues or pairs, so the starting model teaches the rest."""

    def __init__(self, weight: float, start: Vae, word_labels: Collection[str] = ()) -> None:
        """`word_labels` are those that the starting model has learned."""
        super().__init__()
        self.weight, self.word_labels = weight, word_labels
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
        if start.rewriter:
            sums["states"] = STATES_WEIGHT * _state_distance(forward, before)
        if start.words and self.word_labels:
            sums["words"] = _word_divergence(forward, start.words, before, self.word_labels)
        return {f"anchor/{name}": Term(batch.per_row(value), self.weight) for name, value in sums.items()}


@dataclass(frozen=True)
class RehearsedBatch(Batch):
    rehearsed: Batch | None = None


class RewriterAnchor(Objective):
    """On general sentences, a rewriter that learns a user's pairs must still answer as the starting one does."""

    def __init__(self, weight: float, start: RewriterNetwork, infer: Callable[[Batch], Inference]) -> None:
        super().__init__()
        self.weight, self._infer = weight, infer
        self._start = (start.eval().requires_grad_(False),)

    def terms(self, forward: Forward) -> dict[str, Term]:
        vae, batch = forward.vae, forward.batch.rehearsed if isinstance(forward.batch, RehearsedBatch) else None
        if batch is None:
            return {}
        targets, states = batch.lessons, self._infer(batch).encoded.word_states
        assert vae.rewriter and targets and states is not None
        inputs = (states.index_select(0, targets.word), targets.steering, targets.lanes, vae.mixed)
        now, old = vae.rewriter(*inputs), self._start[0](*inputs)
        votes, old_votes = (counted_votes(one.votes, targets.lanes) for one in (now, old))
        is_judged = targets.verdict != IGNORED
        tags = _divergences(now.tags, old.tags) * ~is_judged[:, None].expand_as(targets.lanes.real)[targets.lanes.real]
        # Confidence is calibrated on log-odds, so they are held even where the probabilities are near 0 or 1.
        moved = functional.smooth_l1_loss(votes, old_votes, reduction="none")
        outcomes = _divergences(votes[:, :-1], old_votes[:, :-1]) + LOG_ODDS_WEIGHT * moved[:, :-1].mean(1)
        sums = {
            "tags": tags.sum(),
            "outcome": (outcomes * ~is_judged).sum(),
            "judge": LOG_ODDS_WEIGHT * (moved[:, -1] * is_judged).sum(),
        }
        return {
            f"anchor/{name}": Term(batch.per_row(value), REWRITER_WEIGHT * self.weight) for name, value in sums.items()
        }


def _divergences(logits: Tensor, old: Tensor) -> Tensor:
    return functional.kl_div(logits.log_softmax(-1), old.softmax(-1), reduction="none").sum(-1)


def _distances(forward: Forward, before: Inference, latent: str) -> Tensor:
    """How far each of this process's rows has moved in one latent."""
    moved = forward.inference.posteriors[latent].mean[forward.batch.own] - before.posteriors[latent].mean
    return moved.square().mean(1)


def _state_distance(forward: Forward, before: Inference) -> Tensor:
    """The frozen rewriter reads the words' states, so in rows that teach nothing they must stay where they were."""
    batch, states, old = forward.batch, forward.inference.encoded.word_states, before.encoded.word_states
    assert batch.pieces and states is not None and old is not None
    is_general = torch.stack([labels[batch.own] == MISSING for labels in batch.labels.values()]).all(0)
    if batch.words:
        is_general[batch.words.row] = False
    return ((states - old).square().mean(1) * is_general[batch.pieces.sentence.flatten()[batch.pieces.words]]).sum()


def _undisputed(forward: Forward, start: Vae, before: Inference, factor: str) -> Tensor:
    labels = forward.batch.labels[factor][forward.batch.own]
    return (labels == MISSING) | (labels == start.heads[factor](before.z[factor]).argmax(1))


def _cue_divergences(now: Inference, before: Inference) -> Tensor:
    logits, old = now.encoded.cue_logits, before.encoded.cue_logits
    assert logits is not None and old is not None
    return old.sigmoid() * (old - logits) + functional.softplus(logits) - functional.softplus(old)


def _word_divergence(forward: Forward, start: WordNetwork, before: Inference, labels: Collection[str]) -> Tensor:
    """Over every unit, with each row's likeliest cue as its anchor. A row that gives a label is left to say it."""
    pieces, network, targets = forward.batch.pieces, forward.vae.words, forward.batch.words
    states, old_states, cues = (
        forward.inference.encoded.piece_states,
        before.encoded.piece_states,
        before.encoded.cue_logits,
    )
    assert pieces and network and states is not None and old_states is not None and cues is not None
    device, lengths = states.device, np.array([len(units) for units in pieces.units])
    strengths = states.new_full((len(states),), -torch.inf).index_copy(0, pieces.words, cues.amax(1)).cpu().numpy()
    likeliest = [[int(strengths[units].argmax())] for units in pieces.units]
    anchors = pack_anchors(lengths, likeliest, device) if network.config.columns(anchored=True) else None
    places, runs = on_device(np.concatenate(pieces.units), device), pack_runs(lengths, device)
    now, old = network(states[places], runs, anchors), start(old_states[places], runs, anchors)
    row_of_unit = on_device(np.repeat(np.arange(len(lengths)), lengths), device)
    total = states.new_zeros(())
    for name, logits in now.logits.items():
        if name in labels:
            given = states.new_zeros(len(lengths))
            if targets and not network.config.labels[name].anchored:
                given.index_add_(0, targets.row, (~targets.allowed[name].all(1)).float())
            moved = functional.kl_div(logits.log_softmax(1), old.logits[name].softmax(1), reduction="none").sum(1)
            total = total + network.config.labels[name].weight * (moved * (given == 0)[row_of_unit]).sum()
    return total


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
