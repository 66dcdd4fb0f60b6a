import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mightnot.nn.noise import corrupt
from mightnot.schema.recipe import BiLstmConfig
from mightnot.text.vocabulary import END, UNKNOWN

shares = st.floats(0, 0.95)


@given(st.lists(st.lists(st.integers(3, 9), max_size=5), min_size=1, max_size=4), shares, shares, shares)
def test_a_noisy_sentence_still_ends_once_and_holds_only_the_batchs_words(words, hidden, deletion, insertion):
    config = BiLstmConfig(word_dropout=hidden, deletion=deletion, insertion=insertion)
    noisy = corrupt([[*ids, END] for ids in words], config, np.random.default_rng(0))
    assert len(noisy) == len(words)
    for ids in noisy:
        assert ids[-1] == END
        assert set(ids[:-1]) <= {UNKNOWN}.union(*words)


@pytest.mark.parametrize(
    ("key", "length", "unknown"), [("word_dropout", 1000, 300), ("deletion", 700, 0), ("insertion", 1300, 0)]
)
def test_each_kind_of_noise_comes_at_its_rate(key, length, unknown):
    [noisy] = corrupt([[9] * 1000 + [END]], BiLstmConfig(**{key: 0.3}), np.random.default_rng(0))
    assert len(noisy) == pytest.approx(length, abs=40)
    assert noisy.count(UNKNOWN) == pytest.approx(unknown, abs=40)
