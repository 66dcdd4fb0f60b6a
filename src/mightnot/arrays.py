"""NumPy helpers for the layers that run without PyTorch."""

from collections.abc import Iterable
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Ids = NDArray[np.int64]


def best_reach(gains: Iterable[float]) -> int:
    """How many of the first gains give the largest sum. In a tie, the fewest."""
    sums = list(accumulate(gains, initial=0.0))
    return sums.index(max(sums))


def softmax(logits: Floats) -> Floats:
    exponents = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return exponents / exponents.sum(axis=-1, keepdims=True)
