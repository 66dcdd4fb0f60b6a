"""Putting edited words back into the input, whose spacing, markup and spellings stay."""

import re
from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple

from mightnot.text.markup import Mark, find_marks
from mightnot.text.words import Word


class _Unit(NamedTuple):
    """A span of the input and what to write for it, which is nothing if it is deleted."""

    start: int
    end: int
    written: str
    changed: bool
    last_word: int


def splice(text: str, words: Sequence[Word], pieces: Sequence[str], extended: Container[int]) -> str:
    """The text with each word's piece in its place. The pieces of `extended` words end in a new word."""
    marks = find_marks(text)
    out, last, end = "", "", 0
    deleted: list[_Unit] = []
    follows_new = False
    for unit in _units(text, words, pieces):
        if not unit.written:
            deleted.append(unit)
            continue
        left, gap, right = "", text[end : unit.start], ""
        if deleted:
            left, right = _surviving(text, marks, end, unit.start)
            before = _unmarked(text, marks, end, deleted[0].start)
            gap = _unmarked(text, marks, deleted[-1].end, unit.start)
            opened = not out or (not before and not last.isalnum())
            gap = before if opened or (gap and before) else gap
        if (deleted or unit.changed or follows_new) and not gap and last.isalnum() and unit.written[0].isalnum():
            gap = " "
        # A tag inside a rewritten word, as in "un<b>able</b>", has a partner outside it.
        is_rewritten = marks and text[unit.start : unit.end].lower() not in unit.written.lower()
        closers, openers = _surviving(text, marks, unit.start, unit.end) if is_rewritten else ("", "")
        out += left + gap + right + openers + unit.written + closers
        last, end, deleted = unit.written[-1], unit.end, []
        follows_new = unit.last_word in extended
    if deleted:
        return (
            out + "".join(_surviving(text, marks, end, len(text))) + _unmarked(text, marks, deleted[-1].end, len(text))
        )
    return out + text[end:]


def _units(text: str, words: Sequence[Word], pieces: Sequence[str]) -> Iterator[_Unit]:
    """Words that share a span, as those of "r/o" do, are written together."""
    first = 0
    for last, word in enumerate(words):
        if last + 1 < len(words) and words[last + 1].start < word.end:
            continue
        own = slice(first, last + 1)
        start, first = words[first].start, last + 1
        reading, edited = _joined([word.text for word in words[own]]), _joined(pieces[own])
        yield _Unit(start, word.end, _respelled(edited, reading, text[start : word.end]), edited != reading, last)


def _joined(pieces: Sequence[str]) -> str:
    if len(pieces) == 1:
        return pieces[0]
    return re.sub(r" (?=n?['’]\w|[,.;:])", "", " ".join(filter(None, pieces)))


def _respelled(edited: str, reading: str, spelling: str) -> str:
    """The edited words, with the writer's own spelling for any that are still there."""
    if spelling == reading:
        return edited
    if edited == reading:
        return spelling
    kept = re.search(rf"(?<!\S){re.escape(reading)}(?!\S)", edited, re.IGNORECASE)
    if not kept:
        return edited
    # The sentence's capital may have come or gone, but "SOB" keeps its own.
    if kept[0][0] != reading[0] and spelling[1:] == spelling[1:].lower():
        spelling = (spelling[0].upper() if kept[0][0].isupper() else spelling[0].lower()) + spelling[1:]
    return edited[: kept.start()] + spelling + edited[kept.end() :]


def _unmarked(text: str, marks: list[Mark], start: int, end: int) -> str:
    """The white space of a gap, once only if marks divide it."""
    edges = [start, *(edge for mark in marks if start <= mark.start < end for edge in (mark.start, mark.end)), end]
    gaps = [text[left:right] for left, right in zip(edges[::2], edges[1::2], strict=True)]
    return max(gaps, key=len)


def _surviving(text: str, marks: list[Mark], start: int, end: int) -> tuple[str, str]:
    """The marks around deleted words that still hold something: those for the left word, and those for the right."""
    kept: list[Mark] = []
    for mark in (mark for mark in marks if start <= mark.start < end):
        if kept and kept[-1].opens and not mark.opens and kept[-1].name == mark.name and not mark.reading:
            kept.pop()
        else:
            kept.append(mark)
    first_opener = next((at for at, mark in enumerate(kept) if mark.opens), len(kept))
    written = [text[mark.start : mark.end] for mark in kept]
    return "".join(written[:first_opener]), "".join(written[first_opener:])
