"""The second stage of training, on the toy lessons: what it learns, what it leaves alone, and what steers it."""

from dataclasses import replace

import numpy as np
import pytest
import torch

import mightnot
from mightnot.corpus.store import load_corpus, save_corpus
from mightnot.editing.differences import Alignment
from mightnot.editing.steering import KNOTS, steering
from mightnot.errors import InputError, RecipeError, UnsupportedError
from mightnot.model import judging
from mightnot.model.judging import Judge, Task
from mightnot.nn.batch import pack_words
from mightnot.nn.rewriter import counted_votes
from mightnot.schema.moves import Lesson, Move, latent_of
from mightnot.storage.folder import open_folder
from mightnot.storage.weights import read_weights
from mightnot.training.calibration import fit_calibration, judged_candidates
from tests.conftest import SUBJECTS
from tests.training.test_runs import interrupt, train, weights

FACTORS = ["negation", "uncertainty"]
MOVES = {
    "not": Move("negation", 1),
    "probably": Move("uncertainty", latent_of(0.3), graded=True),
    "very probably": Move("uncertainty", latent_of(0.9), graded=True),
}
PLAIN = [f"{subject} is {quality} ." for subject in SUBJECTS for quality in ("new", "quiet")]


def with_words(added):
    return [text.replace(" is ", f" is {added} ") for text in PLAIN]


NEGATED = with_words("not")


def judge_of(folder, device=None):
    stored = open_folder(folder)
    return Judge(mightnot.load(folder, device=device)._reader, stored.assets(), stored.manifest.calibration)


@pytest.fixture(scope="module")
def judge(exported_rewriter):
    return judge_of(exported_rewriter)


def proposed(judge, texts, move):
    return judge.propose([Task(statement, move) for statement in judge.reader.read(texts, keep_states=True)])


def best_edits(judge, texts, move):
    return [next(proposals.edits, [None])[0] for proposals in proposed(judge, texts, move)]


@pytest.mark.parametrize(("added", "move"), MOVES.items())
def test_the_target_of_the_latent_chooses_the_edit(judge, move, added):
    assert best_edits(judge, PLAIN, move) == with_words(added)


def test_the_word_whose_latent_moves_chooses_the_clause(judge):
    text = "the clock is quiet , her desk is new ."
    assert [best_edits(judge, [text], Move("negation", 1, at=verb))[0] for verb in (2, 7)] == [
        "the clock is not quiet , her desk is new .",
        "the clock is quiet , her desk is not new .",
    ]


def test_noise_in_place_of_the_targets_changes_the_edits(judge, monkeypatch):
    rng = np.random.default_rng(0)

    def noisy_steering(move, factors, length):
        rows = steering(move, factors, length)
        noise = rng.normal(size=2 * len(factors) * len(KNOTS))
        rows[:, : len(noise)] = noise / np.linalg.norm(noise)
        return rows

    monkeypatch.setattr(judging, "steering", noisy_steering)
    edits = np.array([best_edits(judge, PLAIN, move) for move in MOVES.values()])
    # The flag of a graded move stays, so two edits in three can still be right by luck.
    assert (edits == np.array([with_words(added) for added in MOVES])).mean() < 0.75


def test_rewrite_follows_the_target_that_the_network_is_given(exported_rewriter, monkeypatch):
    model, targets = mightnot.load(exported_rewriter), []
    assert [one.rewrite for one in model.rewrite(PLAIN, certainty=0.3)] == with_words("probably")

    def misleading_steering(move, factors, length):
        targets.append(move.target)
        return steering(MOVES["very probably"], factors, length)

    monkeypatch.setattr(judging, "steering", misleading_steering)
    assert {one.rewrite for one in model.rewrite(PLAIN, certainty=0.3)}.isdisjoint(with_words("probably"))
    assert targets[0] == pytest.approx(latent_of(0.3))


def test_a_refusal_is_learned_with_its_reason(judge):
    free, refused = proposed(judge, ["the lamp is new .", "the lamp is broken ."], Move("uncertainty", 1))
    assert free.outcome > 0 > refused.outcome
    assert refused.refusal == "commitment"


def test_the_judge_tells_a_good_output_from_a_bad_one(judge):
    texts = ["the lamp is new .", "the lamp is not new .", "not the lamp is new ."]
    source, *outputs = judge.reader.read(texts, keep_states=True)
    task = Task(source, Move("negation", 1))
    good, bad = judge.verdicts([(task, output, Alignment(source.words, output.words)) for output in outputs])
    assert good > 0 > bad


def test_only_the_rewriter_is_trained(edit_model, rewriter_model):
    before, after = (read_weights(open_folder(folder)) for folder in (edit_model, rewriter_model))
    added = after.keys() - before.keys()
    assert added and all(name.startswith("rewriter.") for name in added)
    assert [name for name in before if not torch.equal(before[name], after[name])] == []
    first, second = mightnot.load(edit_model), mightnot.load(rewriter_model)
    assert first.analyze(PLAIN + NEGATED) == second.analyze(PLAIN + NEGATED)


def test_more_training_moves_every_weight_of_the_rewriter(rewriter_model, rewriter_settings, lesson_corpus, tmp_path):
    train(lesson_corpus, tmp_path, "rewriter", [*rewriter_settings, f"training.start_from='{rewriter_model}'"], steps=2)
    before, after = (read_weights(open_folder(folder)) for folder in (rewriter_model, tmp_path))
    moved = {name for name in before if not torch.equal(before[name], after[name])}
    # A key's bias shifts all of a word's attention scores alike, so it has no gradient.
    own = {name for name in before if name.startswith("rewriter.")}
    assert {name for name in own if not name.endswith("key.bias")} <= moved <= own


def test_a_stopped_run_resumes_to_the_same_weights(rewriter_settings, lesson_corpus, tmp_path):
    options = {"recipe": "rewriter", "overrides": [*rewriter_settings, "training.steps=8"]}
    train(lesson_corpus, tmp_path / "whole", **options)
    interrupt(lesson_corpus, tmp_path / "broken", **options)
    train(lesson_corpus, tmp_path / "broken", **options)
    assert weights(tmp_path / "broken") == weights(tmp_path / "whole")


@pytest.mark.parametrize("device", [None, "cpu"], ids=["onnxruntime", "pytorch"])
def test_the_exported_rewriter_agrees_with_its_source(rewriter_model, exported_rewriter, device):
    source, exported = judge_of(rewriter_model), judge_of(exported_rewriter, device)
    texts = [*PLAIN[:3], "her desk is probably not new .", "new", NEGATED[0]]
    states = [one.word_states for one in source.reader.read(texts, keep_states=True)]
    features = [steering(Move("negation", 1, at=0), FACTORS, len(one)) for one in states]
    expected, found = (one.reader.runtime.rewriter_logits(states, features) for one in (source, exported))
    for ours, theirs in zip(found, expected, strict=True):
        assert np.linalg.norm(np.hstack(ours) - np.hstack(theirs)) < 0.03 * np.linalg.norm(np.hstack(theirs))
    assert exported.calibration == source.calibration
    assert best_edits(exported, NEGATED, Move("negation", 0)) == PLAIN


@pytest.mark.parametrize("device", [None, "cpu"], ids=["onnxruntime", "pytorch"])
def test_a_rewrite_does_not_depend_on_its_batch(exported_rewriter, device):
    model, texts = mightnot.load(exported_rewriter, device=device), [PLAIN[0], "her desk is probably new .", PLAIN[1]]
    together, alone = model.rewrite(texts, negated=True), [model.rewrite(text, negated=True) for text in texts]
    assert [one.rewrite for one in together] == [one.rewrite for one in alone]
    assert [one.confidence for one in together] == pytest.approx([one.confidence for one in alone], abs=1e-3)


def test_votes_are_counted_alike_in_training_and_in_use():
    lengths = [3, 1, 7, 3]
    votes = torch.randn(sum(lengths), 4, generator=torch.Generator().manual_seed(0)) - 2
    expected = [judging._counted(one.numpy()) for one in votes.split(lengths)]
    np.testing.assert_allclose(counted_votes(votes, pack_words(lengths, votes.device)), expected, atol=1e-5)


def test_the_calibration_is_fitted_on_dev(rewriter_model, lesson_corpus):
    judge, dev = judge_of(rewriter_model), load_corpus(lesson_corpus).splits["dev"]
    assert judge.calibration
    confidences, is_good = np.array(
        [(judge.confidence(signs), good) for signs, good in judged_candidates(judge, dev)]
    ).T
    assert confidences.mean() == pytest.approx(is_good.mean(), abs=0.03)
    assert confidences[is_good == 1].mean() > 0.8 > 0.2 > confidences[is_good == 0].mean()
    assert fit_calibration(judge, dev[:5]) == {}


def test_new_tags_follow_those_of_the_start(exported_rewriter, rewriter_settings, lesson_corpus, tmp_path):
    rows = load_corpus(lesson_corpus).splits["dev"][:12]
    rows = [replace(row, lessons=(Lesson(Move("uncertainty", 2, True), {0: "BEFORE:maybe"}),)) for row in rows]
    save_corpus(tmp_path / "corpus", {"train": rows, "dev": rows, "test": []})
    overrides = [*rewriter_settings, f"training.start_from='{exported_rewriter}'"]
    train(tmp_path / "corpus", tmp_path / "run", "rewriter", overrides, steps=1)
    start, tuned = judge_of(exported_rewriter), judge_of(tmp_path / "run")
    assert tuned.assets.rewriter_tags == [*start.assets.rewriter_tags, "BEFORE:maybe"]
    assert tuned.calibration == start.calibration
    assert best_edits(tuned, PLAIN, Move("negation", 1)) == NEGATED


def test_training_the_rest_keeps_the_rewriter(rewriter_model, edit_settings, toy_corpus, tmp_path):
    overrides = [*edit_settings, f"training.start_from='{rewriter_model}'"]
    assert train(toy_corpus, tmp_path, "default", overrides, steps=1).judges
    before, after = (read_weights(open_folder(folder)) for folder in (rewriter_model, tmp_path))
    assert all(torch.equal(before[name], after[name]) for name in before if name.startswith("rewriter."))


@pytest.mark.parametrize(
    ("recipe", "overrides", "message"),
    [
        ("smoke", ["rewriter.layers=1"], "a rewriter needs decoder.kind"),
        ("default", ["rewriter.layers=1"], "in a run of its own"),
        ("rewriter", ["rewriter.layers=0"], "needs rewriter.layers"),
        ("rewriter", ["training.start_from=none"], "a model in training.start_from"),
    ],
)
def test_a_recipe_that_cannot_train_a_rewriter_is_refused(lesson_corpus, tmp_path, recipe, overrides, message):
    with pytest.raises(RecipeError, match=message):
        train(lesson_corpus, tmp_path, recipe, overrides)


def test_a_rewriter_needs_an_edit_model_to_start_from(smoke_model, lesson_corpus, tmp_path):
    with pytest.raises(RecipeError, match="is no edit model"):
        train(lesson_corpus, tmp_path, "rewriter", [f"training.start_from='{smoke_model}'"])


def test_a_rewriter_needs_lessons_on_its_own_factors(rewriter_settings, toy_corpus, tmp_path):
    with pytest.raises(InputError, match="no rewrite to learn from"):
        train(toy_corpus, tmp_path / "run", "rewriter", rewriter_settings)
    row = replace(load_corpus(toy_corpus).splits["dev"][0], lessons=(Lesson(Move("tense", 1), refusal="clash"),))
    save_corpus(tmp_path / "corpus", {"train": [row], "dev": [row], "test": []})
    with pytest.raises(InputError, match="the factor tense"):
        train(tmp_path / "corpus", tmp_path / "run", "rewriter", rewriter_settings)


@pytest.mark.parametrize("option", [{"certainty": 0.5}, {"at": "is"}, {"contractions": False}, {"min_confidence": 0}])
def test_a_model_with_no_rewriter_refuses_its_options(exported_model, option):
    with pytest.raises(UnsupportedError, match="needs a rewriter"):
        mightnot.load(exported_model).rewrite(PLAIN[0], negated=True, **option)
