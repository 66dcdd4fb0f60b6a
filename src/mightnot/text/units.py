"""What word labels stand on: words, with a compound split at its hyphens.

"Non-smoker" and the "smoker" in it have opposite signs, so each needs a place of its own. A part has its unit, and the
whole compound has its first hyphen.
"""

import re
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate

from mightnot.text.words import Word

_HYPHEN = re.compile(r"(?<=\w)(-)(?=\w)")
MAX_PARTS = 4


def parts_of(word_text: str) -> list[str]:
    return _HYPHEN.split(word_text, MAX_PARTS - 1) if "-" in word_text else [word_text]


class Units:
    """`of_words` holds the unit that stands for each whole word."""

    def __init__(self, words: Sequence[Word]) -> None:
        self.words = words
        sizes = [len(parts_of(word.text)) for word in words]
        *self._firsts, self.count = accumulate(sizes, initial=0)
        self.of_words = [first + (size > 1) for first, size in zip(self._firsts, sizes, strict=True)]

    def within(self, start: int, end: int) -> list[int]:
        """The units that stand for the characters `[start:end]`."""
        found = []
        at = bisect_right(self.words, start, key=lambda word: word.end)
        while at < len(self.words) and self.words[at].start < end:
            found += self._parts_within(at, start, end) or [self.of_words[at]]
            at += 1
        return found

    def _parts_within(self, at: int, start: int, end: int) -> list[int]:
        word = self.words[at]
        is_respelled = len(word.text) != word.end - word.start
        if is_respelled or (start <= word.start and word.end <= end):
            return []
        bounds = list(accumulate(map(len, parts_of(word.text)), initial=word.start))
        parts = range(0, len(bounds) - 1, 2)
        return [self._firsts[at] + part for part in parts if bounds[part] < end and start < bounds[part + 1]]
