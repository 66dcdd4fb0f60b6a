"""A corpus that is built but not yet saved."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from mightnot.labeling.weak import WeakLabeller
from mightnot.schema.rows import Row


@dataclass(frozen=True)
class UnsavedCorpus:
    """`counts` says, for each source, how many rows were read, kept, and left out for which reason.

    `reserved` holds the `text_key`s of texts outside the corpus that must stay out of its training split.
    `info` is added to corpus.json, and `left_out` lists the rows of users' files that are in no split.
    """

    splits: dict[str, list[Row]]
    counts: Mapping[str, Mapping[str, int]]
    labeller: WeakLabeller | None = None
    labeller_report: dict[str, Any] = field(default_factory=dict)
    reserved: frozenset[str] = frozenset()
    info: dict[str, Any] = field(default_factory=dict)
    left_out: Sequence[Mapping[str, Any]] = ()
