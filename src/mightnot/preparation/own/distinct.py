"""Keeping one usable row for each text."""

from collections.abc import Iterable

from mightnot.corpus.sieve import text_key
from mightnot.preparation.own.entries import Entry, Ledger
from mightnot.preparation.own.word_labels import take_spans, undisputed
from mightnot.text.pieces import MAX_PIECES
from mightnot.text.words import APOSTROPHES, split_words

# What the pretrained encoder can train on, beside its start and end marks.
MOST_WORDS = MAX_PIECES - 2
STRAIGHTEN = str.maketrans(dict.fromkeys(APOSTROPHES, "'") | dict.fromkeys("“”", '"'))
# A text that the user put in two splits stays where it is scored.
PRECEDENCE = {"test": 0, "dev": 1, "train": 2, None: 3}


def distinct_entries(entries: Iterable[Entry], ledger: Ledger) -> list[Entry]:
    """Copies pool their labels. If they contradict each other, none is kept.

    Word labels are judged apart: a dispute about one term leaves the text its other terms.
    """
    first: dict[str, Entry] = {}
    copies: dict[str, list[Entry]] = {}
    for entry in entries:
        ledger.enter(entry)
        if fault := fault_of(entry):
            ledger.leave_out(entry, fault)
            continue
        spelling = " ".join(entry.text.casefold().translate(STRAIGHTEN).split())
        if first.setdefault(spelling, entry) is not entry:
            copies.setdefault(spelling, [first[spelling]]).append(entry)
    for spelling, found in copies.items():
        if not (same := undisputed(found, ledger)):
            del first[spelling]
            continue
        kept, *others = sorted(same, key=lambda entry: (PRECEDENCE[entry.split], not entry.is_labelled))
        pooled = {field: label for entry in same for field, label in entry.given.items()}
        agreed = all(entry.given.items() <= pooled.items() for entry in same)
        if agreed:
            kept.given, first[spelling] = pooled, kept
        else:
            ledger.leave_out(kept, "conflicting", others[0])
            del first[spelling]
        for entry in others:
            if not (agreed and take_spans(kept, entry)):
                ledger.leave_out(entry, "duplicate" if agreed else "conflicting", kept)
    return list(first.values())


def fault_of(entry: Entry) -> str | None:
    """Why the entry cannot be trained on. Sets the key of one that can."""
    if entry.fault or not entry.text:
        return entry.fault or "empty"
    if len(entry.text) > MOST_WORDS and len(split_words(entry.text)) > MOST_WORDS:
        return "too_long"
    entry.key = text_key(entry.text).strip(" .!?'")
    return None if entry.key else "without_words"
