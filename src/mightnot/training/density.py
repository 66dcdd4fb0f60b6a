"""Fitting the density that `sample` draws from."""

import warnings
from collections.abc import Sequence
from itertools import compress
from typing import cast

import numpy as np
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning

from mightnot.arrays import Floats
from mightnot.model import load
from mightnot.model.density import Density
from mightnot.model.records import LabelledWord
from mightnot.schema.rows import Row
from mightnot.schema.word_labels import CLAIM, MAIN
from mightnot.text.tokens import paper_tokens
from mightnot.training.validation import choose_dev_rows

MOST_ROWS = 20_000
# The draws of a smaller component begin to repeat its rows.
ROWS_PER_COMPONENT = 80
DIRECTIONS = 6
ITERATIONS = 20


def rows_to_fit(rows: Sequence[Row], limit: int, short_claims: bool) -> list[Row]:
    """Long sentences lie so far apart that the points between them decode to nonsense, and fragments beget more."""
    if not short_claims:
        return choose_dev_rows(rows, min(limit, MOST_ROWS))
    sample = choose_dev_rows(rows, min(limit, 3 * MOST_ROWS))
    short = sorted(sample, key=lambda row: len(paper_tokens(row.text)))[: len(sample) // 3]
    read = load().label_words([row.text for row in short], segment="none")
    claims = (any(word.labels[CLAIM] == MAIN for word in words) for words in cast(list[list[LabelledWord]], read))
    return list(compress(short, claims)) or sample[:MOST_ROWS]


def fit_density(latents: Floats, seed: int) -> Density:
    count = max(1, len(latents) // ROWS_PER_COMPONENT)
    k_means = KMeans(count, init="random", n_init=1, max_iter=ITERATIONS, random_state=seed % 2**32)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        labels = k_means.fit_predict(latents)
    clusters = [latents[labels == label] for label in np.unique(labels)]
    parts = [(len(one) / len(latents), one.mean(0), _main_directions(one - one.mean(0))) for one in clusters]
    return Density(*(np.array(column, np.float32) for column in zip(*parts, strict=True)))


def _main_directions(offsets: Floats) -> Floats:
    variances, axes = np.linalg.eigh(offsets.T @ offsets / len(offsets))
    return (axes * np.sqrt(variances.clip(0))).T[-DIRECTIONS:]
