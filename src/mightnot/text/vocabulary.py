"""The list of words, or of word pieces, of the LSTM encoder and decoder."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Self
from unicodedata import normalize

from tokenizers import Tokenizer, models, trainers

from mightnot.text.tokens import paper_tokens

SPECIALS = ("<start>", "<end>", "<unk>")
START, END, UNKNOWN = range(len(SPECIALS))
# Opens a word's first piece. No word holds it, so a list that has it is one of pieces.
WORD_START = "▁"
CACHED_WORDS = 50_000


class Vocabulary:
    def __init__(self, tokens: Sequence[str]) -> None:
        self.tokens = list(tokens)
        self._ids = {token: index for index, token in enumerate(tokens)}
        self._longest_match = (
            models.WordPiece(self._ids, unk_token=SPECIALS[UNKNOWN], continuing_subword_prefix="")
            if WORD_START in self._ids
            else None
        )
        self.never_written = [START, UNKNOWN] if self._longest_match else [START]
        self._ids_of_word = lru_cache(CACHED_WORDS)(self._split)

    @classmethod
    def of(cls, texts: Iterable[str], size: int | None = None) -> Self:
        """The `size` commonest tokens, or all of them."""
        counts = Counter(token for text in texts for token in paper_tokens(text))
        return cls([*SPECIALS, *(token for token, _ in counts.most_common(size))])

    @classmethod
    def of_pieces(cls, texts: Iterable[str], size: int) -> Self:
        """Every character of the texts' tokens, and longer pieces up to `size` in all, the commonest first."""
        words = Counter(token for text in texts for token in paper_tokens(normalize("NFC", text)))
        # A resumed run learns its vocabulary again. BPE breaks ties alike each time, and WordPiece's trainer does not.
        learner, trainer = Tokenizer(models.BPE()), trainers.BpeTrainer(vocab_size=size, show_progress=False)
        learner.train_from_iterator((WORD_START + word for word in words.elements()), trainer)
        learned = cls([*SPECIALS, *sorted(learner.get_vocab())])
        uses: Counter[int] = Counter()
        for word, count in words.items():
            for index in learned._ids_of_word(word):
                uses[index] += count
        # A piece that was only a step to longer ones would never be trained.
        kept = [piece for piece in learned.tokens[len(SPECIALS) :] if len(piece) == 1 or uses[learned._ids[piece]]]
        return cls([*SPECIALS, *sorted(kept, key=lambda piece: -uses[learned._ids[piece]])])

    def __len__(self) -> int:
        return len(self.tokens)

    def _split(self, word: str) -> list[int]:
        if self._longest_match:
            return [piece.id for piece in self._longest_match.tokenize(WORD_START + word)]
        return [self._ids.get(word, UNKNOWN)]

    def ids(self, text: str) -> list[int]:
        """The text's tokens, closed by END."""
        ids = []
        # A list of whole words holds them as its corpus spelt them, and a resumed run must find the same list.
        text = normalize("NFC", text) if self._longest_match else text
        # Decoded text is encoded again, and its "<unk>" must not turn into a word.
        for part in text.split(SPECIALS[UNKNOWN]):
            ids += [*(index for word in paper_tokens(part) for index in self._ids_of_word(word)), UNKNOWN]
        return [*ids[:-1], END]

    def cannot_spell(self, text: str) -> bool:
        """Whether it has a character that no piece has. A list of whole words writes "<unk>" instead."""
        return UNKNOWN in self.never_written and UNKNOWN in self.ids(text)

    def text(self, ids: Iterable[int]) -> str:
        """The paper's tokens, with spaces between them."""
        tokens = [self.tokens[index] for index in ids]
        return " ".join(paper_tokens("".join(tokens)) if self._longest_match else tokens)
