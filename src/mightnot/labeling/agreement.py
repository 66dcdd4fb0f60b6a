"""How well weak labels agree with people's. Unlike `mightnot.metrics`, this works on a base install."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean

from mightnot.schema.rows import Label


def agreement(given: Sequence[Label], predicted: Sequence[Label]) -> dict[str, float]:
    """Precision, recall and F1, each averaged over the classes that occur on either side."""
    true, said = Counter(given), Counter(predicted)
    hits = Counter(a for a, b in zip(given, predicted, strict=True) if a == b)
    classes = true | said
    return {
        "precision": fmean(hits[known] / max(said[known], 1) for known in classes),
        "recall": fmean(hits[known] / max(true[known], 1) for known in classes),
        "f1": fmean(2 * hits[known] / (true[known] + said[known]) for known in classes),
    }
