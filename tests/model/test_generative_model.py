import json
import pickle
import shutil

import numpy as np
import pytest

import mightnot
from mightnot.corpus.store import load_corpus
from mightnot.errors import FormatError, InputError, RecipeError, UnsupportedError

PLAIN, NEGATED, HEDGED = "the lamp is new .", "the lamp is not new .", "our tent is probably heavy ."


@pytest.fixture(scope="module")
def model(smoke_model):
    return mightnot.load(smoke_model)


def states(model, texts):
    return [(one.negated, one.uncertain) for one in model.analyze(texts)]


def test_one_string_gives_one_result_and_an_iterable_a_list(model):
    assert model.analyze(NEGATED).negated is True
    assert states(model, iter([HEDGED, PLAIN, NEGATED])) == [(False, True), (False, False), (True, False)]
    assert model.analyze([]) == model.rewrite([], negated=True) == model.reconstruct([]) == []


def test_encode_gives_arrays_by_name(model):
    encoding = model.encode([PLAIN, NEGATED, ""])
    assert {name: array.shape for name, array in encoding.items()} == {
        "negation": (3, 1),
        "uncertainty": (3, 1),
        "content": (3, 62),
    }
    assert encoding.negation[1] > encoding["negation"][0]
    assert not encoding.content[2].any()
    np.testing.assert_allclose(model.encode(PLAIN).content, encoding.content[0], atol=1e-4)


@pytest.mark.parametrize("method", ["greedy", "sample", "beam"])
def test_reconstruction_keeps_the_factors(model, method):
    texts = [PLAIN, NEGATED, HEDGED]
    assert states(model, model.reconstruct(texts, method)) == states(model, texts)


def test_rewrite_reaches_the_target_or_says_why_not(model):
    changed, unchanged, wordless, long = model.rewrite([PLAIN, NEGATED, "12345", "the lamp is new " * 9], negated=True)
    assert changed.status == "changed"
    assert " not " in changed.rewrite
    assert (unchanged.status, unchanged.rewrite) == ("unchanged", NEGATED)
    assert (wordless.status, wordless.rewrite, wordless.reason) == ("refused", "12345", "the text has no words")
    assert "longer than the 30 tokens" in long.reason


def test_sampling_is_seeded_and_takes_states(model):
    assert model.sample(6, seed=1) == model.sample(6, seed=1) != model.sample(6, seed=2)
    assert sum(" not " in text for text in model.sample(20, negated=True)) > 15
    assert sum(" not " in text for text in model.sample(20, negated=False)) < 5


def test_samples_are_more_like_the_corpus_than_draws_from_the_prior(model, toy_corpus):
    known = {row.text for rows in load_corpus(toy_corpus).splits.values() for row in rows}
    fitted, prior = (sum(text in known for text in draw(200)) for draw in (model.sample, model.sample_prior))
    assert fitted > max(prior, 180)
    assert model.sample(0) == []


def test_more_candidates_give_more_sentences_of_the_corpus(model, toy_corpus):
    known = {row.text for rows in load_corpus(toy_corpus).splits.values() for row in rows}
    one, many = (sum(text in known for text in model.sample(200, spread=3, candidates=n)) for n in (1, 16))
    assert many > one
    with pytest.raises(InputError, match="candidates"):
        model.sample(1, candidates=0)


def test_a_model_of_word_pieces_never_writes_the_unknown_token(toy_corpus, tmp_path):
    settings = ["decoder.word_pieces=true", "decoder.vocabulary_size=40"]
    model = mightnot.train("smoke", toy_corpus, tmp_path, steps=1, overrides=settings, progress=False)
    written = " ".join(model.sample(20, "sample"))
    assert set(written) <= set("abcdefghijklmnopqrstuvwxyz. ") and "unk" not in written
    with pytest.warns(UserWarning, match="pass the 30 tokens"):
        model.reconstruct("lamp" * 20)
    with pytest.raises(RecipeError, match="word_pieces needs a vocabulary_size"):
        mightnot.train("smoke", toy_corpus, tmp_path, overrides=[*settings, "decoder.vocabulary_size=none"])


def test_interpolation_runs_between_the_reconstructions(model):
    path = model.interpolate(NEGATED, HEDGED, steps=4)
    assert len(path) == 4
    assert [path[0], path[-1]] == model.reconstruct([NEGATED, HEDGED])


def test_transfer_takes_only_the_named_factors(model):
    source = "our tent is probably not heavy ."
    assert states(model, [model.transfer(PLAIN, source)]) == [(True, True)]
    assert states(model, model.transfer([PLAIN], source, factors="negation")) == [(True, False)]


def test_records_can_be_pickled(model):
    analysis = model.analyze(NEGATED)
    assert pickle.loads(pickle.dumps(analysis)).negation == analysis.negation


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda model: model.analyze([PLAIN, None]), "item 1 is NoneType"),
        (lambda model: model.encode(b"bytes"), "not bytes"),
        (lambda model: model.rewrite(PLAIN), "needs a target state"),
        (lambda model: model.rewrite(PLAIN, tense="past"), "no factor tense"),
        (lambda model: model.rewrite(PLAIN, negated="yes"), "not a class of negation"),
        (lambda model: model.reconstruct(PLAIN, method="best"), "no decoding method"),
        (lambda model: model.decode(model.encode(PLAIN).to_dict() | {"negation": [np.nan]}), "NaN or infinity"),
        (lambda model: model.compare([PLAIN], [PLAIN, PLAIN]), "cannot pair 1 texts with 2"),
        (lambda model: model.interpolate(PLAIN, PLAIN, steps=1), "from 2 up"),
    ],
)
def test_bad_arguments(model, call, message):
    with pytest.raises(InputError, match=message):
        call(model)


def test_an_unsupervised_model_does_not_pretend_to_classify(toy_corpus, tmp_path):
    model = mightnot.train("smoke", toy_corpus, tmp_path, steps=1, overrides=["objectives.inf.weight=0"])
    with pytest.raises(UnsupportedError, match="such as cpu/full"):
        model.analyze(PLAIN)


def edit_manifest(**changes):
    return lambda path: path.write_text(json.dumps(json.loads(path.read_text()) | changes))


@pytest.mark.parametrize(
    ("file", "damage", "message"),
    [
        ("", shutil.rmtree, "no such folder"),
        ("model.json", lambda path: path.unlink(), "model.json is missing"),
        ("model.json", lambda path: path.write_text("{"), "model.json is damaged"),
        ("model.json", edit_manifest(format_version=99), "upgrade mightnot"),
        ("model.json", edit_manifest(heads={}), "no head that fits negation"),
        ("model.json", edit_manifest(recipe={"training": {"steps": 1}}), "do not fit the recipe"),
        ("assets.json", lambda path: path.write_text("{}"), "assets.json is damaged"),
        ("density.npz", lambda path: path.write_text("{}"), "density.npz is damaged"),
        ("weights.safetensors", lambda path: path.unlink(), "weights.safetensors is missing"),
        ("weights.safetensors", lambda path: path.write_bytes(path.read_bytes()[:-4] + b"1234"), "is damaged"),
    ],
)
def test_a_broken_folder_gets_one_line(smoke_model, tmp_path, file, damage, message):
    folder = shutil.copytree(smoke_model, tmp_path / "copy")
    damage(folder / file)
    with pytest.raises(FormatError, match=message) as caught:
        mightnot.load(folder)
    assert "\n" not in str(caught.value)
