"""Finding many phrases at once: whole words, in any case and with any spacing."""

import re
import unicodedata
from collections.abc import Mapping
from typing import Generic, TypeVar

from ahocorasick_rs import BytesAhoCorasick, Implementation

from mightnot.text.words import APOSTROPHES

Value = TypeVar("Value")

_LETTERS = r"[\w\u0300-\u036f]++"
# "Crohn" is a word of "Crohn's" and "tender" one of "non-tender", but "can" is none of "can't".
_CLITIC = r"'(?i:s|m|d|re|ve|ll)\b"
_TOKEN = re.compile(rf"{_LETTERS}(?:(?!{_CLITIC})'{_LETTERS})*+|(?<=\w){_CLITIC}|\S")
_APOSTROPHE = re.compile(f"[{APOSTROPHES[1:]}]")
_HYPHEN = re.compile("[\u2010-\u2013\u2212]")


def _straightened(text: str) -> str:
    return _HYPHEN.sub("-", _APOSTROPHE.sub("'", text))


def phrase_key(text: str) -> str:
    """The text's tokens, folded, with one space between them. Spellings that match each other share a key."""
    if text.isascii() and text.replace(" ", "").isalnum():  # most terms, and several times as quick
        return " ".join(text.lower().split())
    return unicodedata.normalize("NFC", " ".join(_TOKEN.findall(_straightened(text))).casefold())


def _padded(key: str) -> bytes:
    """The spaces make every match one of whole words."""
    return f" {key} ".encode(errors="surrogatepass")


class PhraseFinder(Generic[Value]):
    def __init__(self, values: Mapping[str, Value]) -> None:
        """`values` has a value for the `phrase_key` of each phrase."""
        self._values = list(values.values())
        self._automaton = BytesAhoCorasick(map(_padded, values), implementation=Implementation.ContiguousNFA)

    def find(self, text: str) -> list[tuple[int, int, Value]]:
        """Every match, overlapping ones too."""
        folded = _padded(phrase_key(text))
        matches = self._automaton.find_matches_as_indexes(folded, overlapping=True)
        if not matches:
            return []
        # Folding changes lengths but not the number of tokens, so offsets come from counting spaces.
        spans = [token.span() for token in _TOKEN.finditer(_straightened(text))]
        found, first, counted = [], 0, 0
        for index, start, end in sorted(matches, key=lambda match: match[1]):
            first, counted = first + folded.count(b" ", counted, start), start
            last = first + folded.count(b" ", start, end) - 2
            found.append((spans[first][0], spans[last][1], self._values[index]))
        return found


def longest(matches: list[tuple[int, int, Value]]) -> list[tuple[int, int, Value]]:
    """The matches in text order. Of two that overlap the longer stays, or else the earlier."""
    taken = bytearray(max((end for _, end, _ in matches), default=0))
    kept = []
    for start, end, value in sorted(matches, key=lambda match: (match[0] - match[1], match[0])):
        if taken.find(1, start, end) < 0:
            taken[start:end] = b"\1" * (end - start)
            kept.append((start, end, value))
    return sorted(kept, key=lambda match: match[0])
