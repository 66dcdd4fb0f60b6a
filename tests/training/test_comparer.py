"""The third stage of training, on the toy counterparts: what it learns, and what it leaves alone."""

from dataclasses import replace

import numpy as np
import pytest
import torch

import mightnot
from mightnot.corpus.store import load_corpus, save_corpus
from mightnot.errors import InputError, RecipeError, UnsupportedError
from mightnot.nn.batch import IGNORED
from mightnot.nn.counterpart_targets import CounterpartFeaturizer
from mightnot.schema.relations import AGREES, CONTRADICTS, RELATIONS, UNRELATED, Counterpart
from mightnot.schema.rows import Row
from mightnot.storage.folder import open_folder
from mightnot.storage.weights import read_weights
from mightnot.text.words import split_words
from tests.toy_counterparts import counterpart_splits
from tests.training.test_runs import interrupt, train, weights

LEFTS, COUNTERPARTS = zip(
    *((row.text, one) for row in counterpart_splits()["dev"] for one in row.counterparts), strict=True
)
RIGHTS = [one.text for one in COUNTERPARTS]
on_both_runtimes = pytest.mark.parametrize("device", [None, "cpu"], ids=["onnxruntime", "pytorch"])


@pytest.fixture(scope="module")
def compared(exported_comparer):
    return list(zip(mightnot.load(exported_comparer).compare(LEFTS, RIGHTS), COUNTERPARTS, strict=True))


def stored(folder):
    return read_weights(open_folder(folder))


def moved(start, end):
    before, after = stored(start), stored(end)
    return {name for name in before if name not in after or not torch.equal(before[name], after[name])}


def of_comparer(names):
    return {name for name in names if name.startswith("comparer.")}


@pytest.mark.parametrize("relation", RELATIONS)
def test_each_relation_is_learned(compared, relation):
    assert np.mean([found.relation == relation for found, given in compared if given.relations == (relation,)]) > 0.85


def test_the_score_follows_the_relation(compared):
    agreeing, denying, unrelated = (
        np.mean([found.score for found, given in compared if given.relations == (relation,)])
        for relation in (AGREES, CONTRADICTS, UNRELATED)
    )
    assert agreeing > 0.7 and denying < -0.7 and abs(unrelated) < 0.2


def test_the_evidence_is_the_clause_that_decides(compared):
    joined = [(found, given) for found, given in compared if given.claims[1]]
    assert np.mean([found.evidence == [((0, len(found.left) - 2), given.claims[1])] for found, given in joined]) > 0.7
    assert all(bool(found.evidence) == (found.relation != UNRELATED) for found, _ in compared)


def test_only_the_comparer_is_trained(edit_model, comparer_model):
    added = stored(comparer_model).keys() - stored(edit_model).keys()
    assert added and added == of_comparer(added)
    assert not moved(edit_model, comparer_model)
    assert mightnot.load(edit_model).analyze(RIGHTS[:12]) == mightnot.load(comparer_model).analyze(RIGHTS[:12])


def test_more_training_moves_every_weight_of_the_comparer(
    comparer_model, comparer_settings, counterpart_corpus, tmp_path
):
    overrides = [*comparer_settings, f"training.start_from='{comparer_model}'"]
    train(counterpart_corpus, tmp_path, "comparer", overrides, steps=2)
    own = of_comparer(stored(comparer_model))
    # A key's bias shifts all of a piece's attention scores alike, so it has no gradient.
    assert {name for name in own if not name.endswith("key.bias")} <= moved(comparer_model, tmp_path) <= own


def test_a_finished_model_keeps_a_share_of_its_start(comparer_model, comparer_settings, counterpart_corpus, tmp_path):
    overrides = [*comparer_settings, f"training.start_from='{comparer_model}'"]
    for share in 0, 0.25:
        settings = [*overrides, f"training.start_share={share}"]
        train(counterpart_corpus, tmp_path / str(share), "comparer-again", settings, steps=2)
    start, trained, mixed = map(stored, (comparer_model, tmp_path / "0", tmp_path / "0.25"))
    expected = {name: 0.25 * start[name] + 0.75 * trained[name] for name in start}
    torch.testing.assert_close(mixed, expected, atol=1e-6, rtol=1e-6)
    assert moved(comparer_model, tmp_path / "0.25") == moved(comparer_model, tmp_path / "0") != set()


def test_a_stopped_run_resumes_to_the_same_weights(comparer_settings, counterpart_corpus, tmp_path):
    options = {"recipe": "comparer", "overrides": [*comparer_settings, "training.steps=8"]}
    train(counterpart_corpus, tmp_path / "whole", **options)
    interrupt(counterpart_corpus, tmp_path / "broken", **options)
    train(counterpart_corpus, tmp_path / "broken", **options)
    assert weights(tmp_path / "broken") == weights(tmp_path / "whole")


def test_a_rewriter_and_a_comparer_keep_each_other(
    comparer_model, rewriter_settings, comparer_settings, lesson_corpus, counterpart_corpus, tmp_path
):
    second, third = tmp_path / "second", tmp_path / "third"
    overrides = [*rewriter_settings, f"training.start_from='{comparer_model}'"]
    save_corpus(tmp_path / "lessons", {name: rows[:12] for name, rows in load_corpus(lesson_corpus).splits.items()})
    both = train(tmp_path / "lessons", second, "rewriter", overrides, steps=1)
    assert both.judges and not moved(comparer_model, second)
    assert both.compare(LEFTS[:6], RIGHTS[:6]) == mightnot.load(comparer_model, device="cpu").compare(
        LEFTS[:6], RIGHTS[:6]
    )
    overrides = [*comparer_settings, f"training.start_from='{second}'"]
    assert train(counterpart_corpus, third, "comparer", overrides, steps=1).judges
    assert moved(second, third) == of_comparer(moved(second, third)) != set()
    assert open_folder(third).assets().rewriter_tags == open_folder(second).assets().rewriter_tags


def test_training_the_rest_keeps_the_comparer(comparer_model, edit_settings, toy_corpus, tmp_path):
    overrides = [*edit_settings, f"training.start_from='{comparer_model}'"]
    assert train(toy_corpus, tmp_path, "default", overrides, steps=1).relates
    assert moved(comparer_model, tmp_path) and not of_comparer(moved(comparer_model, tmp_path))


def test_finetune_keeps_the_comparer(exported_comparer, edit_settings, toy_corpus, tmp_path):
    shape = [one for one in edit_settings if not one.startswith("training.") and "learning_rate" not in one]
    tuned = train(toy_corpus, tmp_path, "finetune", [*shape, f"training.start_from='{exported_comparer}'"], steps=2)
    assert not of_comparer(moved(exported_comparer, tmp_path))
    assert [one.relation for one in tuned.compare(LEFTS[:2], RIGHTS[:2])] == [AGREES, CONTRADICTS]


@on_both_runtimes
def test_the_exported_comparer_agrees_with_its_source(comparer_model, exported_comparer, device):
    source, exported = mightnot.load(comparer_model, device="cpu"), mightnot.load(exported_comparer, device=device)
    expected, found = (model._reader.runtime for model in (source, exported))
    texts = RIGHTS[:6]
    pieces, states = zip(*expected.read(texts, list(map(split_words, texts))).piece_states, strict=True)
    codes = expected.comparer_codes(states)
    for ours, theirs in zip(found.comparer_codes(states), codes, strict=True):
        assert np.linalg.norm(ours - theirs) < 0.03 * np.linalg.norm(theirs)
    # What stands in the padding must not count.
    padded, ids = np.ones((len(texts), 20, codes[0].shape[1]), np.float32), np.full((len(texts), 20), -1)
    for row, one in enumerate(pieces):
        padded[row, : len(one.ids)], ids[row, : len(one.ids)] = codes[row], one.ids
    sides = (padded, ids), (padded[::-1].copy(), ids[::-1].copy())
    for ours, theirs in zip(found.relate(*sides), expected.relate(*sides), strict=True):
        assert np.linalg.norm(ours - theirs) < 0.03 * np.linalg.norm(theirs)
    ours, theirs = (model.compare(LEFTS[:24], RIGHTS[:24]) for model in (exported, source))
    assert [one.score for one in ours] == pytest.approx([one.score for one in theirs], abs=0.1)


@on_both_runtimes
def test_a_pair_does_not_depend_on_its_batch(exported_comparer, device):
    model = mightnot.load(exported_comparer, device=device)
    lefts, rights = LEFTS[:14], [*RIGHTS[:12], "new", " ".join(RIGHTS[:6])]
    together, alone = model.compare(lefts, rights), list(map(model.compare, lefts, rights))
    assert [(one.relation, one.evidence) for one in together] == [(one.relation, one.evidence) for one in alone]
    assert [one.score for one in together] == pytest.approx([one.score for one in alone], abs=1e-3)


@on_both_runtimes
def test_a_pair_does_not_depend_on_its_order(exported_comparer, device):
    model = mightnot.load(exported_comparer, device=device)
    lefts = [*LEFTS[:12], "The lamp is cheap. My kettle is not quiet."]
    rights = [*RIGHTS[:12], "My kettle is quiet. The lamp is not cheap. Our tent is new."]
    for one, other in zip(model.compare(lefts, rights), model.compare(rights, lefts), strict=True):
        assert (one.relation, one.score) == (other.relation, pytest.approx(other.score, abs=1e-3))
        assert one.evidence == sorted((right, left) for left, right in other.evidence)


def test_the_claim_stays_with_its_text_when_a_pair_is_turned_round(comparer_model):
    featurizer = CounterpartFeaturizer(open_folder(comparer_model).assets(), torch.device("cpu"))
    long, short = "the lamp is new , my kettle", "not new"
    rows = [
        Row("1", long, {}, "toy", True, counterparts=(Counterpart(short, (CONTRADICTS,), ((4, 15), None)),)),
        Row("2", short, {}, "toy", True, counterparts=(Counterpart(long, (CONTRADICTS, UNRELATED)),)),
    ]
    batch = featurizer.of_rows(rows)
    (pairs,) = batch.counterparts
    assert [[batch.texts[at] for at in side] for side in pairs.texts] == [[short, short], [long, long]]
    known = [[row[row != IGNORED].tolist() for row in side] for side in (pairs.left_claims, pairs.right_claims)]
    assert known == [[[1, 1], []], [[0, 1, 1, 1, 0, 0, 0], []]]
    assert pairs.allowed.tolist() == [[one in row.counterparts[0].relations for one in RELATIONS] for row in rows]


@pytest.mark.parametrize(
    ("recipe", "overrides", "message"),
    [
        ("smoke", ["comparer.layers=1"], "a comparer needs decoder.kind"),
        ("default", ["comparer.layers=1"], "a new comparer is trained in a run of its own"),
        ("smoke", ["training.start_share=0.5"], "start_share needs a model"),
        ("comparer", ["comparer.layers=0"], "needs comparer.layers"),
        ("comparer", ["training.start_from=none"], "a model in training.start_from"),
        ("comparer", ["training.only_rewriter=true"], "give one of"),
    ],
)
def test_a_recipe_that_cannot_train_a_comparer_is_refused(counterpart_corpus, tmp_path, recipe, overrides, message):
    with pytest.raises(RecipeError, match=message):
        train(counterpart_corpus, tmp_path, recipe, overrides)


def test_a_comparer_needs_counterparts_that_it_can_read(comparer_settings, toy_corpus, tmp_path):
    with pytest.raises(InputError, match='no "counterparts" to learn from'):
        train(toy_corpus, tmp_path / "run", "comparer", comparer_settings)
    row = Row("1", "new", {}, "toy", True, counterparts=(Counterpart("new " * 600, (AGREES,)),))
    save_corpus(tmp_path / "corpus", {"train": [row], "dev": [row], "test": []})
    with pytest.raises(InputError, match="split it into sentences"):
        train(tmp_path / "corpus", tmp_path / "run", "comparer", comparer_settings)


def test_a_model_with_no_comparer_compares_latents_and_cannot_rerank(edit_model, comparer_model):
    model, left, rights = mightnot.load(edit_model), LEFTS[0], RIGHTS[:3]
    same, denied, hedged = old = model.compare(left, rights)
    assert [(one.relation, one.evidence) for one in old] == [(None, [])] * 3
    assert (same.score, denied.score) == (1, -denied.similarity)
    assert 0 < hedged.score < hedged.similarity
    for before, after in zip(old, mightnot.load(comparer_model).compare(left, rights), strict=True):
        assert replace(after, score=before.score, relation=None, evidence=[]) == before
    with pytest.raises(UnsupportedError, match="rerank needs a comparer"):
        model.rerank(left, rights)
