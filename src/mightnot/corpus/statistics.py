"""Sizes, lengths and label shares of a corpus's splits."""

from collections import Counter
from collections.abc import Mapping, Sequence
from statistics import median
from typing import Any, get_args

from mightnot.corpus.annotated import FACTORS
from mightnot.corpus.statuses import gold_statuses
from mightnot.schema.factors import Factor
from mightnot.schema.rows import Row
from mightnot.schema.word_labels import TermStatus


def corpus_statistics(splits: Mapping[str, Sequence[Row]]) -> dict[str, dict[str, Any]]:
    return {split: _split_statistics(rows) for split, rows in splits.items()}


def factor_statistics(splits: Mapping[str, Sequence[Row]], factors: Sequence[Factor]) -> dict[str, Any]:
    """Each factor as a recipe names it, and for each split the rows in each of its classes."""
    described = {}
    for factor in factors:
        counts = {split: Counter(row.labels.get(factor.field) for row in rows) for split, rows in splits.items()}
        rows = {split: [found[known] for known in factor.classes] for split, found in counts.items()}
        described[factor.name] = {"field": factor.field, "classes": list(factor.classes), "rows": rows}
    return described


def status_statistics(splits: Mapping[str, Sequence[Row]]) -> dict[str, dict[str, int]]:
    """For each status, its terms in each split. Empty if no term has one."""
    counts = {
        split: Counter(status for row in rows for status in gold_statuses(row).values())
        for split, rows in splits.items()
    }
    statuses = get_args(TermStatus) if any(counts.values()) else ()
    return {status: {split: found[status] for split, found in counts.items()} for status in statuses}


def _split_statistics(rows: Sequence[Row]) -> dict[str, Any]:
    """A share is of the rows that have that label. Length counts space-separated tokens."""
    shares = {}
    for factor in FACTORS:
        known = [label for row in rows if (label := row.labels.get(factor.field)) is not None]
        shares[factor.field] = sum(map(bool, known)) / len(known) if known else None
    return {
        "rows": len(rows),
        "gold": sum(row.gold for row in rows),
        "median_length": median(len(row.text.split()) for row in rows) if rows else None,
        **shares,
        "sources": dict(sorted(Counter(row.source for row in rows).items())),
    }
