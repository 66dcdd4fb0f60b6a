"""Linear dependence: between two latents, and between a latent and a measurement."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from sklearn.linear_model import LinearRegression
from sklearn.metrics import r2_score

from mightnot.errors import InputError
from mightnot.metrics.arrays import Floats, as_labels, as_latent, same_width


@dataclass(frozen=True)
class Correlation:
    """Pearson's r over all pairs of dimensions. Opposite signs cancel in `mean`, but not in `mean_abs`."""

    mean: float
    std: float
    mean_abs: float
    max_abs: float


def correlation(left: ArrayLike, right: ArrayLike) -> Correlation:
    """A constant dimension counts as uncorrelated."""
    first, second = _unit_columns(as_latent(left)), _unit_columns(as_latent(right))
    if len(first) != len(second):
        raise InputError(f"the latents have {len(first)} and {len(second)} rows; pass the same rows of both")
    pairs = first.T @ second
    sizes = np.abs(pairs)
    return Correlation(float(pairs.mean()), float(pairs.std()), float(sizes.mean()), float(sizes.max()))


def r_squared(latent: ArrayLike, target: ArrayLike, held_out: tuple[ArrayLike, ArrayLike] | None = None) -> float:
    """R² of least squares from `latent` to `target`: in sample, or on a `held_out` (latent, target).

    NaN where the scored target is constant, as there is then nothing to explain.
    """
    fitted = as_latent(latent)
    scored, truth = (fitted, target) if held_out is None else (as_latent(held_out[0]), held_out[1])
    same_width(fitted, scored)
    truth = as_labels(truth, len(scored))
    line = LinearRegression().fit(fitted, as_labels(target, len(fitted)))
    return float(r2_score(truth, line.predict(scored))) if np.ptp(truth) else float("nan")


def _unit_columns(latent: Floats) -> Floats:
    centred = latent - latent.mean(axis=0)
    return centred / np.where(np.ptp(latent, axis=0) > 0, np.linalg.norm(centred, axis=0), np.inf)
