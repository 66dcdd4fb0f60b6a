"""What `assess` is asked about: the mentions of a list of terms, or the caller's own spans."""

import operator
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

from mightnot.errors import InputError
from mightnot.model.inputs import Texts
from mightnot.text.shorthand import Shorthand
from mightnot.text.terms import TermFinder, checked_terms

Mention = tuple[int, int, str | None]

# Callers that go through their texts one at a time pass the same long list again and again.
_finder = lru_cache(maxsize=4)(TermFinder)


def find_mentions(texts: Sequence[str], terms: Texts, shorthand: Shorthand | None) -> Iterable[Sequence[Mention]]:
    try:
        finder = _finder(tuple(terms if type(terms) is list else checked_terms(terms)))
    except TypeError:  # an item that cannot be hashed
        finder = TermFinder(terms)
    return (finder.find(text, shorthand) for text in texts)


def given_mentions(texts: Sequence[str], spans: Any) -> Iterable[Sequence[Mention]]:
    lists = _as_list(spans)
    if len(lists) != len(texts):
        raise InputError(f"spans has {len(lists)} lists for {len(texts)} texts; give one list of (start, end) for each")
    return [[_mention(span, texts[at], at) for span in _as_list(own)] for at, own in enumerate(lists)]


def _as_list(spans: Any) -> list[Any]:
    if isinstance(spans, str) or not isinstance(spans, Iterable):
        raise InputError(f"spans holds {spans!r:.40} where a list belongs; give one list of (start, end) for each text")
    return list(spans)


def _mention(span: Any, text: str, number: int) -> Mention:
    try:
        start, end = map(operator.index, span)
    except (TypeError, ValueError):
        raise InputError(
            f"text {number} has the span {span!r:.40}; give a list of (start, end) in characters for each text"
        ) from None
    if not 0 <= start < end <= len(text):
        raise InputError(
            f"the span ({start}, {end}) is empty or lies outside text {number}, which has {len(text)} characters; "
            "give offsets in characters, with the end one past the last"
        )
    return start, end, None
