"""The word labels of users' rows: reading them, and bringing those of one text together."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from itertools import combinations, product

from mightnot.corpus.records import spans_from
from mightnot.errors import InputError
from mightnot.preparation.own.entries import Entry, Ledger
from mightnot.schema.rows import Offsets, Span
from mightnot.tables.records import Record

Spans = tuple[Span, ...]


def stored_spans(record: Record) -> Spans:
    """The `word_labels` of a corpus's row, on its stripped text. A field of another shape is the user's own."""
    cell, text = record.fields.get("word_labels"), record.texts[0]
    if not (isinstance(cell, list) and any(isinstance(one, dict) and "value" in one for one in cell)):
        return ()
    try:
        return moved(spans_from(cell, text), text, text.strip())
    except InputError as error:
        raise InputError(f"{record.place}: {error}; mend or remove that row") from None


def moved(spans: Spans, source: str, target: str) -> Spans:
    """The spans of `source` on a text that differs from it only in case, spacing and quotes."""
    if source == target or not spans:
        return spans
    old, new = (
        [at for at, letter in enumerate(text) if not letter.isspace() for _ in letter.casefold()]
        for text in (source, target)
    )

    def place(start: int, end: int) -> Offsets:
        return new[bisect_left(old, start)], new[bisect_left(old, end) - 1] + 1

    return tuple(
        Span(span.label, *place(span.start, span.end), span.values, span.anchor and place(*span.anchor))
        for span in spans
    )


def undisputed(copies: Sequence[Entry], ledger: Ledger) -> list[Entry]:
    """The copies of one text, without those that give one word different labels."""
    spans = [moved(entry.spans, entry.text, copies[0].text) for entry in copies]
    owners = dict(zip(spans, copies, strict=True))
    rivals: dict[Spans, Entry] = {}
    for first, second in combinations(owners, 2):
        if _disagree(_without(first, second), _without(second, first)):
            rivals |= {first: owners[second], second: owners[first]}
    for entry, own in zip(copies, spans, strict=True):
        if own in rivals:
            ledger.leave_out(entry, "conflicting", rivals[own])
    return [entry for entry, own in zip(copies, spans, strict=True) if own not in rivals]


def take_spans(kept: Entry, copy: Entry) -> bool:
    """Give `kept` the word labels that only its copy has, and say whether there were any."""
    if new := _without(moved(copy.spans, copy.text, kept.text), kept.spans):
        kept.weak_spans = copy.weak_spans and (kept.weak_spans or not kept.spans)
        kept.spans += new
    return bool(new)


def _without(spans: Spans, others: Spans) -> Spans:
    return tuple(span for span in spans if span not in others)


def _disagree(first: Iterable[Span], second: Iterable[Span]) -> bool:
    return any(
        (a.label, a.anchor) == (b.label, b.anchor) and a.start < b.end and b.start < a.end and a.values != b.values
        for a, b in product(first, second)
    )
