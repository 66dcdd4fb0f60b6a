"""Intervals by resampling rows."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from mightnot.errors import InputError
from mightnot.metrics.arrays import Floats, as_latent


def bootstrap_interval(
    rows: ArrayLike,
    statistic: Callable[[Floats], float] | None = None,
    *,
    resamples: int = 1000,
    seed: int = 0,
) -> tuple[float, float]:
    """The 95% percentile interval of the mean of `rows`, or of a `statistic` of their column sums.

    F1, BLEU and perplexity are all functions of sums, so no resample has to score the rows again.
    """
    values = as_latent(rows)
    if resamples < 1:
        raise InputError(f"resamples is {resamples}; pass 1 or more")
    if statistic is None and values.shape[1] > 1:
        raise InputError("rows of several columns have no one mean; pass a statistic of their sums")
    size = len(values)
    rng = np.random.default_rng(seed)
    sums = [np.bincount(rng.integers(size, size=size), minlength=size) @ values for _ in range(resamples)]
    estimates = [statistic(total) if statistic else total[0] / size for total in sums]
    low, high = np.percentile(estimates, [2.5, 97.5])
    return float(low), float(high)
