"""Scoring the network on dev rows during a run."""

from collections.abc import Iterator, Sequence

import numpy as np
import torch
from sklearn.metrics import f1_score
from torch import Tensor

from mightnot.arrays import Floats
from mightnot.objectives.base import Forward, all_terms, labelled_cross_entropy
from mightnot.schema.factors import MISSING
from mightnot.schema.rows import Row
from mightnot.training.learner import Learner, total
from mightnot.training.sampler import grouped

BATCH_ROWS = 64


def choose_dev_rows(rows: Sequence[Row], limit: int | None) -> list[Row]:
    """A fixed shuffle that keeps groups together, cut to `limit`."""
    groups = grouped(rows)
    return [row for at in np.random.default_rng(0).permutation(len(groups)) for row in groups[at]][:limit]


def _passes(learner: Learner, rows: Sequence[Row]) -> Iterator[Forward]:
    vae = learner.vae.eval()
    for start in range(0, len(rows), BATCH_ROWS):
        batch = learner.dev_batch(rows[start : start + BATCH_ROWS])
        # At full progress every β has its final value, so that losses compare across the run.
        yield Forward(vae, batch, learner.infer(batch), progress=1.0)


class _Predictions:
    def __init__(self) -> None:
        self._parts: dict[str, list[tuple[Tensor, Tensor]]] = {}

    def add(self, forward: Forward) -> None:
        for name, head in forward.vae.heads.items():
            self._parts.setdefault(name, []).append((head(forward.inference.z[name]), forward.batch.labels[name]))

    def __iter__(self) -> Iterator[tuple[str, Tensor, Tensor]]:
        for name, parts in self._parts.items():
            logits, labels = (torch.cat(column).cpu() for column in zip(*parts, strict=True))
            if (known := labels != MISSING).any():
                yield name, logits[known], labels[known]


@torch.no_grad()
def validate(learner: Learner, rows: Sequence[Row]) -> dict[str, float]:
    """Losses from the posterior mean. "loss" leaves out the critics' penalties, whose scale moves with the critics."""
    steady = [objective.eval() for name, objective in learner.objectives.items() if name not in learner.critics]
    sums: dict[str, Tensor] = {}
    predictions = _Predictions()
    for forward in _passes(learner, rows):
        terms = all_terms(steady, forward)
        for name, value in ({"loss": total(terms)} | {name: term.value for name, term in terms.items()}).items():
            sums[name] = sums.get(name, 0) + value * forward.batch.size
        if "inf" in learner.objectives:
            predictions.add(forward)
    scores = {name: float(value) / len(rows) for name, value in sums.items()}
    for name, logits, labels in predictions:
        scores[f"f1/{name}"] = float(f1_score(labels, logits.argmax(1), average="macro"))
    return scores


@torch.no_grad()
def posterior_means(learner: Learner, rows: Sequence[Row]) -> Floats:
    """All latents side by side."""
    means = [torch.cat(list(forward.inference.z.values()), dim=1) for forward in _passes(learner, rows)]
    return torch.cat(means).cpu().numpy()


@torch.no_grad()
def fit_temperatures(learner: Learner, rows: Sequence[Row]) -> dict[str, float]:
    """For each factor, the divisor of its logits that gives the rows' labels the highest likelihood."""
    predictions = _Predictions()
    for forward in _passes(learner, rows):
        predictions.add(forward)
    choices = np.geomspace(0.25, 4, 81).tolist()
    return {
        name: min(choices, key=lambda choice: float(labelled_cross_entropy(logits / choice, labels)))
        for name, logits, labels in predictions
    }
