"""Objectives of the word labels, and of the screen that stands before the encoder."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from mightnot.nn.pretrained import FAR_BELOW
from mightnot.objectives.base import Forward, Objective, Term
from mightnot.schema.recipe import ScreenConfig, WordsConfig


def _touching(module: nn.Module) -> Tensor:
    """Zero. A batch may lack a label, and DistributedDataParallel wants a gradient for every weight."""
    return 0 * torch.stack([weight.flatten()[0] for weight in module.parameters()]).sum()


class WordLabelling(Objective):
    """For each label, minus the log of the probability of the classes that a word may have; and the latents' KL."""

    def __init__(self, config: WordsConfig) -> None:
        super().__init__()
        self.config = config

    def terms(self, forward: Forward) -> dict[str, Term]:
        network, targets, states = forward.vae.words, forward.batch.words, forward.inference.encoded.piece_states
        assert network and states is not None
        weights = {"kl/words": self.config.beta} | {f"words/{n}": one.weight for n, one in self.config.labels.items()}
        sums = dict.fromkeys(weights, _touching(network))
        if targets:
            inference = network(states.index_select(0, targets.places), targets.runs, targets.anchors)
            sums["kl/words"] = sums["kl/words"] + inference.posterior.divergence().sum()
            for name, logits in inference.logits.items():
                allowed = logits + ~targets.allowed[name] * FAR_BELOW
                sums[f"words/{name}"] = (logits.logsumexp(1) - allowed.logsumexp(1)).sum()
        return {name: Term(forward.batch.per_row(sums[name]), weight) for name, weight in weights.items()}


class Screening(Objective):
    """The screen learns what the heads say of each factor, and whether a row has a word label that it watches."""

    def __init__(self, config: ScreenConfig) -> None:
        super().__init__()
        self.watches = config.watches

    def terms(self, forward: Forward) -> dict[str, Term]:
        vae, batch = forward.vae, forward.batch
        assert batch.pieces
        logits = vae.screen_logits(batch.pieces)
        targets, known = torch.zeros_like(logits), torch.zeros_like(logits)
        with torch.no_grad():
            for column, (name, head) in enumerate(vae.heads.items()):
                targets[:, column] = 1 - head(forward.inference.posteriors[name].mean[batch.own]).softmax(1)[:, 0]
                known[:, column] = 1
            for column, name in enumerate(self.watches, start=len(vae.heads)):
                if batch.words:
                    allowed = batch.words.allowed[name]
                    targets[:, column].index_add_(0, batch.words.row, (~allowed[:, 0]).float()).clamp_(max=1)
                    known[:, column].index_add_(0, batch.words.row, (~allowed.all(1)).float()).clamp_(max=1)
        loss = functional.binary_cross_entropy_with_logits(logits, targets, known, reduction="sum")
        return {"screen": Term(batch.per_row(loss), 1.0)}
