"""The filter that keeps a corpus's rows short and distinct, and counts what it leaves out."""

from collections import Counter
from dataclasses import dataclass, field

from mightnot.text.tokens import paper_tokens

SHORTEST = 3
LONGEST = 15


def text_key(text: str) -> str:
    """Texts with one key look the same to the paper's model."""
    return " ".join(paper_tokens(text))


@dataclass
class Sieve:
    """Lengths count space-separated tokens, punctuation included. Share `seen` to share duplicates."""

    shortest: int = SHORTEST
    longest: int | None = LONGEST
    seen: set[str] = field(default_factory=set)

    def admits(self, text: str, counts: Counter[str]) -> bool:
        """Judge `text`, remember it if it is kept, and add the verdict to `counts`."""
        verdict = self._judge(text)
        counts["read"] += 1
        counts[verdict] += 1
        return verdict == "kept"

    def _judge(self, text: str) -> str:
        length = len(text.split())
        if length < self.shortest:
            return "too_short"
        if self.longest is not None and length > self.longest:
            return "too_long"
        key = text_key(text)
        if not key:
            return "no_tokens"
        if key in self.seen:
            return "duplicate"
        self.seen.add(key)
        return "kept"
