import pytest
from hypothesis import given
from hypothesis import strategies as st

from mightnot.text.words import model_form, split_words


def forms(text):
    return [model_form(word.text) for word in split_words(text)]


@pytest.mark.parametrize("text", ["doesn't", "doesn’t", "does n't", "doesnt", "DOESN'T", "doesn\x92t"])
def test_every_spelling_of_a_contraction_splits_alike(text):
    assert forms(text) == ["does", "n't"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It's won't ca n't cannot", "it 's wo n't ca n't can not"),
        ("oughtn't daren't", "ought n't dare n't"),
        ("want paint O'Brien", "want paint o'brien"),
        ("GTX-1080 costs $1,250.50.", "gtx-1080 costs $ 1,250.50 ."),
        ("(see https://example.org/a?b=1).", "( see https://example.org/a?b=1 ) ."),
        ("good 👍🏽... e.g. me@example.org", "good 👍🏽 ... e.g. me@example.org"),
    ],
)
def test_words(text, expected):
    assert forms(text) == expected.split()


@given(st.text())
def test_each_visible_character_is_in_one_word(text):
    words = split_words(text)
    assert "".join(word.text for word in words) == "".join(text.split())
    assert all(text[word.start : word.end] == word.text for word in words)
