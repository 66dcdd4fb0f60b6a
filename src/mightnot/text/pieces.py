"""Word pieces for a pretrained encoder, aligned to words."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import accumulate, chain
from typing import NamedTuple

from tokenizers import Tokenizer

from mightnot.errors import UnsupportedError
from mightnot.text.units import parts_of
from mightnot.text.words import Word, model_form

MAX_PIECES = 512
MAX_PIECES_PER_WORD = 8
# Enough for those pieces. The library takes 500 bytes for each of a million dots.
_READ_CHARACTERS = 1000
# Longer sentences are read in windows of this many words.
MAX_WORDS = 120
BERT_MARKS = ("[CLS]", "[SEP]", "[UNK]")


class Pieces(NamedTuple):
    ids: list[int]
    word_starts: list[int]
    unit_starts: list[int]


def pair_order(pieces: Pieces) -> tuple[int, list[int]]:
    """The comparer takes the shorter statement first, so that the order in which they are given cannot matter."""
    return len(pieces.ids), pieces.ids


class PieceTokenizer:
    def __init__(self, definition: str) -> None:
        self.definition = definition
        self._tokenizer = Tokenizer.from_str(definition)
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._open, self._close, self._unknown = self._marks()
        self._pieces_of = lru_cache(maxsize=50_000)(self._split)

    def _marks(self) -> list[int]:
        return self._known(BERT_MARKS)

    def _known(self, tokens: Sequence[str]) -> list[int]:
        return [index for index in map(self._tokenizer.token_to_id, tokens) if index is not None]

    def _split(self, word: str) -> list[int]:
        # The library cannot take half a surrogate pair.
        form = model_form(word[:_READ_CHARACTERS]).encode(errors="replace").decode()
        return self._encode(form)[:MAX_PIECES_PER_WORD] or [self._unknown]

    def _encode(self, form: str) -> list[int]:
        # Most words are one piece, and a look-up takes a tenth of the time.
        if form.isascii() and form.isalpha() and (whole := self._tokenizer.token_to_id(form)) is not None:
            return [whole]
        return self._tokenizer.encode(form, add_special_tokens=False).ids

    def ids(self, words: Sequence[Word]) -> list[int]:
        return self._joined(self._split_all(words))

    def pieces(self, words: Sequence[Word]) -> Pieces:
        """Every word gets at least one piece, so that each can carry a cue or an edit."""
        split = self._split_all(words)
        starts = list(accumulate(map(len, split), initial=1))[:-1]
        inner = [
            first + min(place, len(ids) - 1)
            for word, ids, first in zip(words, split, starts, strict=True)
            if "-" in word.text
            for place in self._inner_units(word.text)
        ]
        return Pieces(self._joined(split), starts, sorted(starts + inner) if inner else starts)

    def _split_all(self, words: Sequence[Word]) -> list[list[int]]:
        split = [self._pieces_of(word.text) for word in words]
        if sum(map(len, split)) > MAX_PIECES - 2:
            return [ids[: (MAX_PIECES - 2) // len(words)] for ids in split]
        return split

    def _joined(self, split: list[list[int]]) -> list[int]:
        return [self._open, *chain.from_iterable(split), self._close]

    def _inner_units(self, word: str) -> list[int]:
        """Where a compound's hyphens and later parts begin among its pieces."""
        # Each part is counted with its hyphen: alone, the "NT" of "NT-proBNP" would be read as "n't".
        counts = self._running_counts([f"{part}-" for part in parts_of(word)[:-1:2]])
        return [place for count in counts for place in (count - 1, count)]

    def _running_counts(self, parts: list[str]) -> Iterable[int]:
        return accumulate(len(self._pieces_of(part)) for part in parts)


class ForeignTokenizer(PieceTokenizer):
    """That of any other encoder. It has its own marks, and a piece may depend on the space before it."""

    def _marks(self) -> list[int]:
        marks = self._tokenizer.encode("").ids
        if len(marks) != 2:
            raise UnsupportedError(
                "the encoder's tokenizer does not put one mark at each end of a text; choose another encoder.source"
            )
        # A tokenizer of bytes may have no unknown piece.
        return [*marks, *self._known(("[UNK]", "<unk>")), marks[1]][:3]

    def _encode(self, form: str) -> list[int]:
        return self._tokenizer.encode(f" {form}", add_special_tokens=False).ids

    def _running_counts(self, parts: list[str]) -> Iterable[int]:
        return (len(self._pieces_of(start)) for start in accumulate(parts))
