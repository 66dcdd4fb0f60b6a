"""A text as it is meant to be read, with the way back to the input's offsets."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from html import unescape
from html.entities import html5
from typing import NamedTuple

from mightnot.text.markup import find_marks

_MAY_BE_MARKED = re.compile(r"[<>&*_~`#\]]")
# Scraped text is often escaped twice. The semicolon is required, or "?a=1&copy=2" would hold an entity.
_ENTITY = re.compile(r"&(?:amp;)?(#\d{1,7};|#[xX][\da-fA-F]{1,6};|[a-zA-Z][a-zA-Z\d]{1,31};)")


class Swap(NamedTuple):
    start: int
    end: int
    reading: str


class PlainText:
    """`source` with each swap's reading in place of its span. Swaps are in order; one inside another is ignored."""

    __slots__ = ("_earlier", "_ends", "_starts", "_swaps", "text")

    def __init__(self, source: "str | PlainText", swaps: Iterable[Swap] = ()) -> None:
        self._earlier: PlainText | None = None if isinstance(source, str) else source
        written = source if isinstance(source, str) else source.text
        self._swaps: list[Swap] = []
        self._starts: list[int] = []
        self._ends: list[int] = []
        parts, done, length = [], 0, 0
        for swap in swaps:
            if swap.start >= done:
                parts += [written[done : swap.start], swap.reading]
                self._swaps.append(swap)
                self._starts.append(length + swap.start - done)
                done, length = swap.end, self._starts[-1] + len(swap.reading)
                self._ends.append(length)
        self.text: str = "".join([*parts, written[done:]])

    def source_span(self, start: int, end: int) -> tuple[int, int]:
        """Where a span of `text`, not empty, stands in the input. Part of a swap's reading stands for all of it."""
        span = self._origin(start)[0], self._origin(end - 1)[1]
        return self._earlier.source_span(*span) if self._earlier else span

    def _origin(self, at: int) -> tuple[int, int]:
        index = bisect_right(self._starts, at) - 1
        if index >= 0:
            swap = self._swaps[index]
            if at < self._ends[index]:
                return swap.start, swap.end
            at += swap.end - self._ends[index]
        return at, at + 1


def without_markup(text: str) -> PlainText:
    """Tags and emphasis are left out, and HTML entities become their characters."""
    if not _MAY_BE_MARKED.search(text):
        return PlainText(text)
    marks = (Swap(mark.start, mark.end, mark.reading) for mark in find_marks(text))
    return PlainText(text, sorted([*marks, *_entities(text)]))


def _entities(text: str) -> Iterator[Swap]:
    for found in _ENTITY.finditer(text):
        if found[1][0] == "#" or found[1] in html5:
            yield Swap(*found.span(), unescape(f"&{found[1]}").replace("\N{SOFT HYPHEN}", ""))
        elif found[0].startswith("&amp;"):
            yield Swap(found.start(), found.start(1), "&")
