"""Natural spacing for text that was published as Treebank-style tokens."""

import re
from collections.abc import Sequence

_QUOTES = {"``": '"', "''": '"', "`": "'"}
_JOINS_LEFT = re.compile(r"[.,!?;:%)\]]+|n't|'(?:s|m|d|re|ve|ll)?|''", re.IGNORECASE)
_JOINS_RIGHT = frozenset({"(", "[", "$", "#", "``", "`"})


def detokenise(text: str) -> str:
    return "".join(spaced_words(text.split()))


def spaced_words(words: Sequence[str]) -> list[str]:
    """Each word as it is written, with the space before it if it has one."""
    pieces = []
    joined = True
    in_quotation = False
    for word in words:
        opens = word == '"' and not in_quotation
        closes = word == '"' and in_quotation
        in_quotation ^= word == '"'
        space = "" if joined or closes or _JOINS_LEFT.fullmatch(word) else " "
        pieces.append(space + _QUOTES.get(word, word))
        joined = opens or word in _JOINS_RIGHT
    return pieces
