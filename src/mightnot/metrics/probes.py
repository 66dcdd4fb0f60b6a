"""Classifiers that read a factor from a latent, and their scores."""

import warnings
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import StandardScaler

from mightnot.errors import InputError
from mightnot.metrics.arrays import Floats, as_labels, as_latent, class_indices, same_width

# With fewer rows in a class, a tenth of them is too few to stop early on.
_ROWS_TO_STOP_EARLY = 50


@dataclass(frozen=True)
class Scores:
    precision: float
    recall: float
    f1: float


def probe(
    latent: ArrayLike,
    labels: ArrayLike,
    held_out: ArrayLike | None = None,
    *,
    kind: Literal["linear", "mlp"] = "linear",
    seed: int = 0,
) -> np.ndarray:
    """Fit a class-balanced probe on standardised `latent`, and predict the labels of `held_out`.

    Without `held_out` it predicts the rows that it was fitted on, which flatters it.
    """
    fitted = as_latent(latent)
    scored = fitted if held_out is None else as_latent(held_out)
    same_width(fitted, scored)
    classes = class_indices(labels, len(fitted))
    counts = np.bincount(classes)
    if kind == "linear":
        classifier = LogisticRegression(C=np.inf, max_iter=200)
    elif kind == "mlp":
        classifier = MLPClassifier(
            hidden_layer_sizes=(128,),
            batch_size=min(128, len(fitted) // 2),
            learning_rate_init=5e-3,
            max_iter=100,
            early_stopping=bool(counts.min() >= _ROWS_TO_STOP_EARLY),
            random_state=seed,
        )
        fitted, scored = fitted.astype(np.float32), scored.astype(np.float32)
    else:
        raise InputError(f"there is no {kind!r} probe; use 'linear' or 'mlp'")
    scaler = StandardScaler().fit(fitted)
    with warnings.catch_warnings():
        # An unpenalised fit of separable classes never converges, and need not.
        warnings.simplefilter("ignore", ConvergenceWarning)
        warnings.filterwarnings("ignore", "Setting penalty=None")
        classifier.fit(scaler.transform(fitted), classes, sample_weight=counts.mean() / counts[classes])
    return np.unique(np.asarray(labels))[classifier.predict(scaler.transform(scored))]


def macro_scores(labels: ArrayLike, predictions: ArrayLike) -> Scores:
    """Precision, recall and F1, each averaged over the classes that occur in either array."""
    return scores_of_tallies(class_tallies(labels, predictions).sum(axis=0))


def class_tallies(labels: ArrayLike, predictions: ArrayLike) -> Floats:
    """`[n, 3 * classes]`: for each class, whether the row is a hit, is predicted so, and is labelled so."""
    labels = as_labels(labels)
    predictions = as_labels(predictions, len(labels))
    classes = np.union1d(labels, predictions)
    labelled, predicted = labels[:, None] == classes, predictions[:, None] == classes
    return np.hstack([labelled & predicted, predicted, labelled]).astype(np.float64)


def scores_of_tallies(totals: Floats) -> Scores:
    by_class = totals.reshape(3, -1)
    hits, predicted, labelled = by_class[:, by_class.any(axis=0)]

    def mean_share(whole: Floats) -> float:
        return float(np.mean(hits / np.where(whole > 0, whole, 1)))

    return Scores(mean_share(predicted), mean_share(labelled), mean_share((predicted + labelled) / 2))
