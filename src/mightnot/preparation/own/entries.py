"""A user's row on its way into a corpus, and the account of those that do not get there."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Any

from mightnot.corpus.records import PartlyGoldRow
from mightnot.schema.moves import Lesson
from mightnot.schema.rows import Label, Row, Span


@dataclass(slots=True)
class Entry:
    """`given` holds the user's labels and `others` the other columns. `split` is None until one is chosen.

    Texts with one `key` look the same to the paper's model, so they belong in one split.
    `term` and `pair` hold the cells of such rows, and `fault` says why they gave no `spans` or `lessons`.
    """

    file: str
    place: str
    id: str
    text: str
    source: str
    given: dict[str, Label]
    others: dict[str, Any]
    split: str | None = None
    key: str = ""
    spans: tuple[Span, ...] = ()
    weak_spans: bool = False
    term: dict[str, str] = field(default_factory=dict)
    fault: str | None = None
    pair: dict[str, str] = field(default_factory=dict)
    lessons: tuple[Lesson, ...] = ()

    @property
    def is_labelled(self) -> bool:
        return bool(self.given or self.lessons or (self.spans and not self.weak_spans))

    def row(self, weak: dict[str, Label]) -> Row:
        """`weak` has every factor's field: a weak label, or None."""
        labels = weak | self.given | self.others
        guessed = any(label is not None and field not in self.given for field, label in weak.items())
        if guessed and self.given:
            given = tuple(self.given)
            return PartlyGoldRow(self.id, self.text, labels, self.source, False, spans=self.spans, gold_labels=given)
        return Row(self.id, self.text, labels, self.source, self.is_labelled, spans=self.spans, lessons=self.lessons)


class Ledger:
    """For each file, "read" is "kept" plus the rows left out."""

    def __init__(self) -> None:
        self.counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self.left_out: list[dict[str, Any]] = []

    def enter(self, entry: Entry) -> None:
        counts = self.counts[entry.file]
        counts["read"] += 1
        counts["kept"] += 1

    def leave_out(self, entry: Entry, reason: str, twin: Entry | None = None) -> None:
        counts = self.counts[entry.file]
        counts["kept"] -= 1
        counts[reason] += 1
        record = {"reason": reason, "place": entry.place} | ({"same_as": twin.place} if twin else {})
        labels = entry.given | entry.term | entry.pair
        self.left_out.append(record | {"id": entry.id, "text": entry.text, "labels": labels})
