import re

import pytest

from mightnot.text.lexicon import IDIOMS, any_of, is_in_phrase


def test_the_longest_phrase_is_the_one_matched():
    assert re.findall(any_of(["no", "no doubt", "vs."]), "no doubt, no vs. vsx") == ["no doubt", "no", "vs."]


@pytest.mark.parametrize(
    ("sentence", "index", "expected"),
    [
        ("it is second to none", 4, True),
        ("i could n't care less", 2, True),
        ("no doubt it is no good", 0, True),
        ("no doubt it is no good", 4, False),
        ("none came second to", 0, False),
    ],
)
def test_a_word_is_in_an_idiom_only_where_the_whole_idiom_stands(sentence, index, expected):
    assert is_in_phrase(sentence.split(), index, IDIOMS) == expected
