"""A row of text, term and status as the passage that `assess` would read, with word labels on the term."""

from collections import defaultdict
from dataclasses import replace
from functools import lru_cache

from mightnot.errors import InputError
from mightnot.model.passages import SplitText
from mightnot.preparation.own.entries import Entry
from mightnot.preparation.own.term_files import TermCells
from mightnot.schema.rows import Offsets
from mightnot.schema.word_labels import status_spans
from mightnot.tables.records import warn
from mightnot.text.reading import as_read
from mightnot.text.words import Word

_CURES = {
    "without_status": "has no status; fill it in",
    "term_not_found": "is not in its text, or not at its offsets; spell it as the text does, or mend start and end",
    "term_repeated": "stands more than once in its text; give its start and end, counting characters from 0",
    "term_across_sentences": "runs from one sentence into the next; label each part",
}
# The rows of one note mostly follow each other.
_split = lru_cache(maxsize=64)(SplitText)


def with_term(entry: Entry, cells: TermCells) -> Entry:
    """A row with neither a term nor a status is unlabelled text."""
    if not entry.text or not (cells.term or cells.status):
        return entry
    entry = replace(entry, term={"term": cells.term, "status": cells.status})
    if not cells.status:
        return replace(entry, fault="without_status")
    if (status := cells.known_status()) is None:
        raise InputError(cells.status_fault())
    if len(places := cells.places()) > 1:
        return replace(entry, fault="term_repeated")
    windows = [window for window, _ in _split(cells.text, "auto").windows_about(places)]
    found = [(window, place) for window in windows if (place := _place_as_read(window, *places[0]))]
    if len(found) != 1:
        return replace(entry, fault="term_across_sentences" if found else "term_not_found")
    ((window, place),) = found
    if cells.term and not cells.mentions():
        entry.term["at_offsets"] = cells.text[slice(*places[0])]
    return replace(entry, text=as_read(window), spans=tuple(status_spans(*place, status)))


def warn_of_doubtful_terms(entries: list[Entry]) -> None:
    lost = defaultdict(list)
    for entry in entries:
        if entry.fault:
            lost[entry.fault].append(entry)
    for fault, (first, *others) in lost.items():
        term = f"{first.term['term']!r:.40}" if first.term["term"] else "the term"
        warn(f"{len(others) + 1:,} row(s) are left out like {first.place}, where {term} {_CURES[fault]}")
    if reworded := [entry for entry in entries if "at_offsets" in entry.term]:
        first = reworded[0]
        warn(
            f"{len(reworded):,} row(s) are taken at their offsets like {first.place}, which marks "
            f"{first.term['at_offsets']!r:.40} since {first.term['term']!r:.40} is not in its text; check the offsets"
        )


def _place_as_read(words: list[Word], start: int, end: int) -> Offsets | None:
    """Where the input's `[start:end]` stands in `as_read(words)`. A respelled word is taken whole."""
    text, at = as_read(words), 0
    edges: list[int] = []
    for word in words:
        at = text.index(word.text, at)
        if word.start < end and start < word.end:
            is_respelled = len(word.text) != word.end - word.start
            before, after = (0, 0) if is_respelled else (max(start - word.start, 0), max(word.end - end, 0))
            edges += at + before, at + len(word.text) - after
        at += len(word.text)
    return (edges[0], edges[-1]) if edges else None
