from math import log

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mightnot.editing.proposals import BEAM, LARGEST_GAP, likeliest_edits
from mightnot.text.words import split_words

TEXT = "it is cheap and it is red"
TAGS = ["KEEP", "NOT", "AFTER:not", "WRITE:but"]


def edits(chances, **options):
    """`chances` are by word and tag, and KEEP gets the rest."""
    probabilities = np.zeros((7, len(TAGS)))
    for (index, tag), chance in chances.items():
        probabilities[index, TAGS.index(tag)] = chance
    probabilities[:, 0] = 1 - probabilities.sum(1)
    return dict(likeliest_edits(TEXT, split_words(TEXT), TAGS, probabilities, **options))


def test_the_tags_of_several_words_are_joined_the_likeliest_first():
    found = edits({(1, "NOT"): 0.9, (3, "WRITE:but"): 0.7})
    assert list(found) == ["it isn't cheap but it is red", "it isn't cheap and it is red", "it is cheap but it is red"]
    assert list(found.values()) == pytest.approx([log(0.63), log(0.27), log(0.07)])


def test_an_unlikely_edit_is_offered_only_if_none_is_far_better():
    assert list(edits({(5, "NOT"): 0.02})) == ["it is cheap and it isn't red"]
    assert list(edits({(1, "NOT"): 0.99, (5, "NOT"): 0.02})) == ["it isn't cheap and it is red"]


def test_nothing_comes_of_tags_that_do_not_fit_or_stand_on_spared_words():
    assert edits({}) == edits({(2, "NOT"): 1}) == edits({(1, "NOT"): 1}, spared={1}) == {}


def test_two_tags_that_make_one_text_give_it_once():
    chances = {(1, "NOT"): 0.6, (1, "AFTER:not"): 0.4}
    assert len(edits(chances)) == 2
    assert edits(chances, contractions=False) == {"it is not cheap and it is red": pytest.approx(log(0.6))}


@given(st.integers(0, 10_000))
def test_any_probabilities_give_a_few_distinct_edits_in_order(seed):
    probabilities = np.random.default_rng(seed).dirichlet([1, 0.1, 0.1, 0.1], 7)
    found = list(likeliest_edits(TEXT, split_words(TEXT), TAGS, probabilities, spared={0, 1, 2}))
    texts, scores = [text for text, _ in found], [score for _, score in found]
    assert len(set(texts) - {TEXT}) == len(texts) <= BEAM
    assert all(text.startswith("it is cheap ") for text in texts)
    assert scores == sorted(scores, reverse=True)
    assert all(scores[0] - LARGEST_GAP <= score <= 1e-6 for score in scores)
