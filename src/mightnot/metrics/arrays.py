"""Checks that turn what callers pass into arrays of a known shape."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mightnot.errors import InputError

Floats = NDArray[np.float64]


def as_latent(values: ArrayLike) -> Floats:
    """A finite `[n, width]` array."""
    try:
        latent = np.asarray(values, dtype=np.float64)
    except (TypeError, ValueError):
        raise InputError("a latent is not an array of numbers; pass one of shape [n, width]") from None
    if latent.ndim not in (1, 2) or latent.size == 0:
        raise InputError(f"a latent has shape {latent.shape}; pass a non-empty array [n] or [n, width]")
    if not np.isfinite(latent).all():
        raise InputError("a latent holds NaN or infinity; leave those rows out")
    return latent.reshape(len(latent), -1)


def as_labels(values: ArrayLike, rows: int | None = None) -> np.ndarray:
    labels = np.asarray(values)
    if labels.ndim != 1 or labels.size == 0:
        raise InputError(f"the labels have shape {labels.shape}; pass a non-empty array [n]")
    if rows is not None and len(labels) != rows:
        raise InputError(f"there are {len(labels)} labels for {rows} rows; pass one label a row")
    if labels.dtype.kind in "fO" and any(label is None or label != label for label in labels):
        raise InputError("some labels are missing (None or NaN); leave those rows out")
    return labels


def class_indices(values: ArrayLike, rows: int) -> NDArray[np.intp]:
    """Labels as 0, 1, …, of which there must be two or more."""
    classes, indices = np.unique(as_labels(values, rows), return_inverse=True)
    if len(classes) < 2:
        raise InputError("the labels hold one class only; pass rows of two or more classes")
    return indices


def same_width(fitted: Floats, scored: Floats) -> None:
    if fitted.shape[1] != scored.shape[1]:
        raise InputError(
            f"the rows to fit are {fitted.shape[1]} wide and the rows to score {scored.shape[1]}; "
            "pass the same latent for both"
        )
