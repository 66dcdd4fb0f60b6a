"""The word list of the LSTM encoder and decoder."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Self

from mightnot.text.tokens import paper_tokens

SPECIALS = ("<start>", "<end>", "<unk>")
START, END, UNKNOWN = range(len(SPECIALS))


class Vocabulary:
    def __init__(self, tokens: Sequence[str]) -> None:
        self.tokens = list(tokens)
        self._ids = {token: index for index, token in enumerate(tokens)}

    @classmethod
    def of(cls, texts: Iterable[str], size: int | None = None) -> Self:
        """The `size` commonest tokens, or all of them."""
        counts = Counter(token for text in texts for token in paper_tokens(text))
        return cls([*SPECIALS, *(token for token, _ in counts.most_common(size))])

    def __len__(self) -> int:
        return len(self.tokens)

    def ids(self, text: str) -> list[int]:
        """The text's tokens, closed by END."""
        ids = []
        # Decoded text is encoded again, and its "<unk>" must not turn into a word.
        for part in text.split(SPECIALS[UNKNOWN]):
            ids += [*(self._ids.get(token, UNKNOWN) for token in paper_tokens(part)), UNKNOWN]
        return [*ids[:-1], END]

    def text(self, ids: Iterable[int]) -> str:
        return " ".join(self.tokens[index] for index in ids)
