"""A corpus that is built but not yet saved."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from mightnot.labeling.weak import WeakLabeller
from mightnot.schema.rows import Row


@dataclass(frozen=True)
class Draft:
    """`counts` says, for each source, how many rows were read, kept, and left out for which reason.

    `reserved` holds the `text_key`s of texts outside the corpus that must stay out of its training split.
    """

    splits: dict[str, list[Row]]
    counts: Mapping[str, Mapping[str, int]]
    labeller: WeakLabeller
    labeller_report: dict[str, Any]
    reserved: frozenset[str] = frozenset()
