"""What users of the shipped generative model rely on."""

import pytest

import mightnot
from mightnot.errors import InputError, UnsupportedError
from mightnot.storage.folder import GENERATIVE, PACKAGED

PLAIN = ["this is a good book .", "the food was very good .", "it fits my phone .", "i like the color ."]


@pytest.fixture(scope="module")
def model():
    return mightnot.load(generative=True)


def test_it_is_small_and_keeps_the_papers_bottleneck(model):
    assert sum(file.stat().st_size for file in PACKAGED[GENERATIVE].iterdir()) <= 15e6
    assert model.recipe.latent_sizes == {"negation": 1, "uncertainty": 1, "content": 62}


def test_it_rebuilds_plain_sentences(model):
    assert model.reconstruct(PLAIN) == PLAIN


@pytest.mark.parametrize("method", ["greedy", "sample", "beam"])
def test_it_never_writes_the_unknown_token(model, method):
    rare = ["the quokka gnawed xylophones .", "смысл 意味 🙂", "Zürich's façade"]
    with pytest.warns(UserWarning, match="characters that this model cannot read"):
        rebuilt = model.reconstruct(rare, method)
    assert not any("<unk>" in text for text in [*rebuilt, *model.sample_prior(30, method)])


def test_it_refuses_to_rewrite_what_it_cannot_spell(model):
    result = model.rewrite("the смысл is good .", negated=True)
    assert result.rewrite == "the смысл is good ." and "characters" in result.reason


@pytest.mark.parametrize("negated", [False, True])
def test_another_model_reads_its_samples_as_they_were_asked_for(model, negated):
    read = mightnot.load().analyze(model.sample(40, negated=negated))
    assert sum(one.negated == negated for one in read) >= 32


def test_a_smaller_spread_gives_fewer_different_words(model):
    narrow, wide = (set(" ".join(model.sample(100, candidates=1, spread=one)).split()) for one in (0.1, 1))
    assert len(narrow) < len(wide)


@pytest.mark.parametrize("spread", [0, -1, 11, float("nan")])
def test_a_spread_out_of_range_is_refused(model, spread):
    with pytest.raises(InputError, match="spread"):
        model.sample(spread=spread)


def test_a_named_model_must_be_able_to_write():
    assert mightnot.load(GENERATIVE, generative=True).generative
    with pytest.raises(UnsupportedError, match="LSTM decoder"):
        mightnot.load("default", generative=True)
