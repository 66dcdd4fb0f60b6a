import string

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from tokenizers import Tokenizer, models, pre_tokenizers

from mightnot.text.pieces import MAX_PIECES, MAX_PIECES_PER_WORD, MAX_WORDS, PieceTokenizer
from mightnot.text.reading import read_words
from mightnot.text.units import MAX_PARTS, Units, parts_of
from mightnot.text.words import split_words

LETTERS = [*string.ascii_lowercase, "-", "'"]
PIECES = ["[CLS]", "[SEP]", "[UNK]", *LETTERS, *(f"##{letter}" for letter in LETTERS)]
texts = st.text("ab-- 'nt.é_1", max_size=40) | st.text(max_size=40)


@pytest.fixture(scope="module")
def by_letter():
    tokenizer = Tokenizer(models.WordPiece({piece: at for at, piece in enumerate(PIECES)}, unk_token="[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    return PieceTokenizer(tokenizer.to_str())


def unit_texts(words):
    return [part for word in words for part in parts_of(word.text)]


@pytest.mark.parametrize(
    ("term", "expected"),
    [("smoker", ["smoker"]), ("non", ["non"]), ("non-smoker", ["-"]), ("A non", ["A", "non"]), ("mok", ["smoker"])],
)
def test_a_part_has_its_unit_and_a_whole_compound_its_hyphen(term, expected):
    text = "A non-smoker."
    words, start = split_words(text), text.index(term)
    assert [unit_texts(words)[unit] for unit in Units(words).within(start, start + len(term))] == expected


def test_a_respelled_compound_is_taken_whole():
    units = Units(read_words("caf&eacute;-free"))
    assert units.within(12, 16) == units.of_words == [1]


@given(texts)
def test_the_parts_spell_their_word(text):
    for word in split_words(text):
        parts = parts_of(word.text)
        assert "".join(parts) == word.text and all(parts)
        assert set(parts[1::2]) <= {"-"} and len(parts[::2]) <= MAX_PARTS


@given(texts, st.integers(0, 40), st.integers(1, 40))
def test_a_span_has_units_just_where_it_touches_a_word(text, start, size):
    words = split_words(text)
    units = Units(words)
    found = units.within(start, start + size)
    assert bool(found) == any(word.start < start + size and start < word.end for word in words)
    assert found == sorted(set(found)) and set(found) <= set(range(units.count))
    assert [units.within(word.start, word.end) for word in words] == [[unit] for unit in units.of_words]


@given(texts)
@example("a-b-c-d-e-f " + "long" * 5 + "-tail")
@example("long-winded-word " * MAX_WORDS)
def test_every_unit_starts_on_a_piece_of_its_word(by_letter, text):
    words = split_words(text)
    pieces = by_letter.pieces(words)
    owners = [at for at, word in enumerate(words) for _ in parts_of(word.text)]
    bounds = [*pieces.word_starts, len(pieces.ids) - 1]
    assert len(pieces.unit_starts) == Units(words).count and len(pieces.ids) <= MAX_PIECES
    assert pieces.unit_starts == sorted(pieces.unit_starts)
    assert all(bounds[at] <= start < bounds[at + 1] for at, start in zip(owners, pieces.unit_starts, strict=True))


@given(st.lists(st.text("abnt", min_size=1, max_size=2), min_size=1, max_size=3).map("-".join))
@example("NT-pro")
def test_a_unit_starts_on_its_own_first_letter(by_letter, compound):
    assert len(compound) <= MAX_PIECES_PER_WORD
    words = split_words(f"a {compound} b")
    pieces = by_letter.pieces(words)
    assert [PIECES[pieces.ids[at]] for at in pieces.unit_starts] == [unit[0].lower() for unit in unit_texts(words)]
