"""Mutual information between latents and labels, and the gap between latents (MIG). All in nats."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import digamma

from mightnot.errors import InputError
from mightnot.metrics.arrays import Floats, as_labels, as_latent, class_indices

_NEIGHBORS = 3


@dataclass(frozen=True)
class Gap:
    """`signed` is the own latent's MI less the best other's, over the label's entropy.

    `unsigned` is the gap between the top two latents, whichever they are. True MI cannot pass the
    entropy; `exceeds_entropy` says that a sum over dimensions did, so the gap is not to be trusted.
    """

    signed: float
    unsigned: float
    information: dict[str, float]
    entropy: float
    exceeds_entropy: bool


def entropy(labels: ArrayLike) -> float:
    counts = np.unique(as_labels(labels), return_counts=True)[1]
    shares = counts / counts.sum()
    return float(shares @ np.log(1 / shares))


def mutual_information(latent: ArrayLike, labels: ArrayLike, *, neighbors: int = _NEIGHBORS, seed: int = 0) -> Floats:
    """Each dimension's MI with the labels (Ross, 2014), clipped at zero.

    Equals scikit-learn's `mutual_info_classif` with `random_state=seed`, but sorts where it builds trees.
    """
    if neighbors < 1:
        raise InputError(f"neighbors is {neighbors}; pass 1 or more")
    return _estimate(_untied(latent, seed), labels, neighbors)


def mig(latents: Mapping[str, ArrayLike], labels: ArrayLike, own: str, *, debias: bool = False, seed: int = 0) -> Gap:
    """The mutual information gap of the factor that `latents[own]` should hold.

    A latent's MI is the sum over its dimensions. Clipping biases that sum upward in wide latents;
    `debias` subtracts the same sum taken with shuffled labels.
    """
    if own not in latents or len(latents) < 2:
        raise InputError(f"the latents are {list(latents)}; pass {own!r} and at least one other")
    labels = as_labels(labels)
    untied = [_untied(latent, seed) for latent in latents.values()]

    def summed(against: np.ndarray) -> Floats:
        return np.array([_estimate(columns, against).sum() for columns in untied])

    sums = summed(labels)
    if debias:
        sums -= summed(np.random.default_rng(seed).permutation(labels))
    information = dict(zip(latents, sums.tolist(), strict=True))
    most = entropy(labels)
    best_other = max(value for name, value in information.items() if name != own)
    second, first = sorted(information.values())[-2:]
    return Gap(
        signed=(information[own] - best_other) / most,
        unsigned=(first - second) / most,
        information=information,
        entropy=most,
        # The estimate for a latent that parts the classes fully lands about 1 / n above the entropy.
        exceeds_entropy=bool(first > most + len(np.unique(labels)) / len(labels)),
    )


def _untied(latent: ArrayLike, seed: int) -> Floats:
    """`[width, n]`, scaled and jittered, since the estimator assumes that no two values tie."""
    values = as_latent(latent)
    spread = values.std(axis=0)
    values = values / np.where(spread < 10 * np.finfo(float).eps, 1, spread)
    noise = np.random.RandomState(seed).standard_normal(values.shape)
    values += 1e-10 * np.maximum(1, np.abs(values).mean(axis=0)) * noise
    return values.T.copy()


def _estimate(columns: Floats, labels: ArrayLike, neighbors: int = _NEIGHBORS) -> Floats:
    classes = class_indices(labels, columns.shape[1])
    class_sizes = np.bincount(classes)[classes]
    has_neighbor = class_sizes > 1
    if not has_neighbor.any():
        raise InputError("no two rows share a label; pass class labels, not measurements")
    if not has_neighbor.all():
        columns, classes, class_sizes = columns[:, has_neighbor], classes[has_neighbor], class_sizes[has_neighbor]
    digammas = digamma(np.arange(len(classes) + 1).clip(1))
    shared = digammas[-1] + np.mean(digammas[np.minimum(neighbors, class_sizes - 1)] - digammas[class_sizes])
    members = [np.flatnonzero(classes == index) for index in np.unique(classes)]
    crowding = [digammas[_crowds(column, members, neighbors)].mean() for column in columns]
    return np.maximum(0, shared - np.array(crowding))


def _crowds(column: Floats, members: list[NDArray[np.intp]], neighbors: int) -> NDArray[np.intp]:
    """For each value, how many of any class lie nearer than its k-th neighbour of the same class."""
    everyone = np.concatenate([[-np.inf], np.sort(column), [np.inf]])
    counts = []
    for rows in members:
        own = np.sort(column[rows])
        radius = _kth_distance(own, min(neighbors, len(own) - 1))
        start = np.searchsorted(everyone, own - radius, side="right")
        stop = np.searchsorted(everyone, own + radius, side="left")
        # The k-th neighbour lies on an edge, and rounding in `own ± radius` can let it in.
        start += own - everyone[start] >= radius
        stop -= everyone[stop - 1] - own >= radius
        counts.append(stop - start)
    return np.concatenate(counts).clip(1)


def _kth_distance(ordered: Floats, k: int) -> Floats:
    """A value and its k nearest are a run of k + 1 in sorted order: take the tightest such run."""
    size = len(ordered)
    padded = np.concatenate([np.full(k, -np.inf), ordered, np.full(k, np.inf)])
    reaches = [
        np.maximum(ordered - padded[shift : shift + size], padded[shift + k : shift + k + size] - ordered)
        for shift in range(k + 1)
    ]
    return np.min(reaches, axis=0)
