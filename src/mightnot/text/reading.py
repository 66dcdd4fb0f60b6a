"""The words that the encoder reads, each with its place in the input."""

from collections.abc import Sequence
from itertools import pairwise

from mightnot.text.plain import without_markup
from mightnot.text.shorthand import Shorthand
from mightnot.text.words import Word, split_words


def read_words(text: str, shorthand: Shorthand | None = None) -> list[Word]:
    """`split_words` without markup, and with entities and shorthand spelled out. Several words may share a span."""
    plain = without_markup(text)
    if shorthand:
        plain = shorthand.spell_out(plain)
    # A text of nothing but markup still needs words to be read.
    if plain.text == text or not plain.text.strip():
        return split_words(text)
    return [Word(*plain.source_span(word.start, word.end), word.text) for word in split_words(plain.text)]


def as_read(words: Sequence[Word]) -> str:
    """The text that the words spell."""
    rest = (word.text if word.start == before.end else f" {word.text}" for before, word in pairwise(words))
    return words[0].text + "".join(rest) if words else ""
