"""DCI and SAP: scores over single dimensions, which need not be told where each factor should be."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import entr
from sklearn.ensemble import RandomForestClassifier
from sklearn.tree import DecisionTreeClassifier

from mightnot.errors import InputError
from mightnot.metrics.arrays import Floats, as_latent, class_indices
from mightnot.metrics.probes import macro_scores


@dataclass(frozen=True)
class DCI:
    """`importance` is `[dimensions, factors]`. Disentanglement is NaN with one factor."""

    disentanglement: float
    completeness: float
    informativeness: float
    importance: Floats


def dci(latent: ArrayLike, factors: Sequence[ArrayLike], *, seed: int = 0) -> DCI:
    """Disentanglement, completeness and informativeness (Eastwood and Williams, 2018).

    `factors` holds one label array a factor. A random forest gives the importances, and
    informativeness is its balanced accuracy on a held-out third of the rows.
    """
    values, labels = _checked(latent, factors)
    columns, accuracies = [], []
    for classes in labels:
        scored = _held_out_third(classes, seed)
        # Each split sees every dimension; else trees must split on noise, which then seems to matter.
        forest = RandomForestClassifier(
            n_estimators=10, max_depth=8, max_features=None, class_weight="balanced", random_state=seed
        ).fit(values[~scored], classes[~scored])
        columns.append(forest.feature_importances_)
        accuracies.append(macro_scores(classes[scored], forest.predict(values[scored])).recall)
    importance = np.stack(columns, axis=1)
    return DCI(_focus(importance), _focus(importance.T), float(np.mean(accuracies)), importance)


def sap(latent: ArrayLike, factors: Sequence[ArrayLike], *, seed: int = 0) -> float:
    """Separated attribute predictability (Kumar et al., 2018): the best dimension's lead on the next.

    A dimension's score is the held-out balanced accuracy of cutting it into one interval a class,
    so a perfect latent scores 1 - 1 / classes. The lead is averaged over factors.
    """
    values, labels = _checked(latent, factors)
    leads = []
    for classes in labels:
        scored = _held_out_third(classes, seed)
        cuts = DecisionTreeClassifier(max_leaf_nodes=int(classes.max()) + 1, class_weight="balanced", random_state=seed)
        accuracies = []
        for column in values.T[:, :, None]:
            predictions = cuts.fit(column[~scored], classes[~scored]).predict(column[scored])
            accuracies.append(macro_scores(classes[scored], predictions).recall)
        second, first = sorted(accuracies)[-2:]
        leads.append(first - second)
    return float(np.mean(leads))


def _checked(latent: ArrayLike, factors: Sequence[ArrayLike]) -> tuple[Floats, list[NDArray[np.intp]]]:
    values = as_latent(latent)
    if values.shape[1] < 2 or len(factors) == 0:
        raise InputError("there is nothing to compare; pass two or more dimensions and a list of label arrays")
    return values, [class_indices(labels, len(values)) for labels in factors]


def _held_out_third(classes: NDArray[np.intp], seed: int) -> NDArray[np.bool_]:
    if len(classes) < 3:
        raise InputError(f"{len(classes)} rows are too few to hold some out; pass more rows")
    shuffled = np.random.default_rng(seed).permutation(len(classes))
    by_class = shuffled[np.argsort(classes[shuffled], kind="stable")]
    return np.isin(np.arange(len(classes)), by_class[2::3])


def _focus(importance: Floats) -> float:
    """One less each row's normalised entropy, weighted by the row's share of all importance."""
    if importance.shape[1] < 2:
        return float("nan")
    used = importance[importance.any(axis=1)]
    if not len(used):
        return 0.0
    weights = used.sum(axis=1)
    spread = entr(used / weights[:, None]).sum(axis=1) / np.log(importance.shape[1])
    return float(np.average(1 - spread, weights=weights))
