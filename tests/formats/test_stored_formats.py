"""What earlier releases stored must open, whole. Each folder here was written once and is never made again."""

import json
import shutil
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pytest

import mightnot
from mightnot.corpus.store import load_corpus
from mightnot.report import write_report
from mightnot.schema.recipe import Recipe
from mightnot.training.checkpoint import CHECKPOINT, load_checkpoint

VERSIONS = sorted(Path(__file__).parent.glob("v[0-9]*"))


@pytest.fixture(params=VERSIONS, ids=lambda folder: folder.name)
def stored(request):
    return request.param


@pytest.fixture
def expected(stored):
    return json.loads((stored / "expected.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", ["lstm", "edit", "exported"])
def test_a_model_folder_gives_the_answers_that_it_gave(stored, expected, name):
    model = mightnot.load(stored / name)
    for latent, values in model.encode(expected["texts"]).items():
        np.testing.assert_allclose(values, expected[name]["latents"][latent], atol=0.05)
    assert [result.rewrite for result in model.rewrite(expected["texts"], negated=True)] == expected[name]["negated"]


@pytest.mark.parametrize("stored", VERSIONS[1:], ids=lambda folder: folder.name)
@pytest.mark.parametrize(("name", "device"), [("pieces", "cpu"), ("exported-pieces", None), ("exported-pieces", "cpu")])
def test_a_model_with_word_pieces_and_a_density_writes_what_it_wrote(stored, expected, name, device):
    model = mightnot.load(stored / name, device=device)
    written = json.loads((stored / "written.json").read_text(encoding="utf-8"))[name]
    assert model.reconstruct(expected["texts"], "beam") == written["reconstructions"]
    assert model.sample(3, negated=True, candidates=1, spread=1) == written["samples"]


def test_a_model_with_no_density_samples_from_the_prior(stored):
    model = mightnot.load(stored / "lstm")
    assert model.sample(9, negated=True) == model.sample_prior(9, negated=True)
    with pytest.raises(mightnot.MightnotError, match="spread needs"):
        model.sample(spread=1)


def assert_same_word_labels(model, texts, expected):
    for words, latents, roles in zip(
        model.label_words(texts), expected["word latents"], expected["roles"], strict=True
    ):
        found = [word.latents["negation"] + word.latents["uncertainty"] for word in words]
        np.testing.assert_allclose(found, latents, atol=0.1)
        assert [word.labels["role"] for word in words] == roles
    findings, analyses = model.assess(texts, ["new", "quiet", "heavy"]), model.analyze(texts)
    assert [[one.status for one in found] for found in findings] == expected["statuses"]
    for analysis, cues in zip(analyses, expected["cues"], strict=True):
        assert all(cue.items() <= ours.to_dict().items() for ours, cue in zip(analysis.cues, cues, strict=True))
    assert [analysis.certainty for analysis in analyses] == pytest.approx(expected["certainty"], abs=0.02)


@pytest.mark.parametrize("stored", VERSIONS[1:], ids=lambda folder: folder.name)
@pytest.mark.parametrize(("name", "device"), [("edit", "cpu"), ("exported", None), ("exported", "cpu")])
def test_a_model_folder_gives_the_word_labels_that_it_gave(stored, expected, name, device):
    assert_same_word_labels(mightnot.load(stored / name, device=device), expected["texts"], expected[name])


@pytest.mark.parametrize("stored", VERSIONS[1:], ids=lambda folder: folder.name)
@pytest.mark.parametrize(
    ("name", "device"), [("rewriter", "cpu"), ("exported-rewriter", None), ("exported-rewriter", "cpu")]
)
def test_a_rewriter_gives_the_rewrites_that_it_gave(stored, expected, name, device):
    model = mightnot.load(stored / name, device=device)
    for options, answers in expected["rewrites"]:
        results = model.rewrite(expected["texts"], **options)
        assert [[one.rewrite, one.status] for one in results] == [answer[:2] for answer in answers]
        assert [one.confidence for one in results] == pytest.approx([answer[2] for answer in answers], abs=0.05)


@pytest.mark.parametrize("stored", VERSIONS[1:], ids=lambda folder: folder.name)
def test_a_corpus_keeps_its_lessons(stored, expected):
    corpus = load_corpus(stored / "lessons")
    assert corpus.hashes == corpus.info["hashes"]
    lessons = [asdict(lesson) for row in corpus.splits["train"] for lesson in row.lessons]
    assert json.loads(json.dumps(lessons)) == expected["lessons"]


@pytest.mark.parametrize("stored", VERSIONS[1:], ids=lambda folder: folder.name)
@pytest.mark.parametrize(
    ("name", "device"), [("comparer", "cpu"), ("exported-comparer", None), ("exported-comparer", "cpu")]
)
def test_a_comparer_gives_the_relations_that_it_gave(stored, name, device):
    expected = json.loads((stored / "expected-comparer.json").read_text(encoding="utf-8"))["comparisons"]
    model = mightnot.load(stored / name, device=device)
    for answer in expected:
        found = model.compare(answer["left"], answer["right"]).to_dict()
        assert (found["relation"], found["evidence"]) == (answer["relation"], answer["evidence"])
        assert found["score"] == pytest.approx(answer["score"], abs=0.05)


@pytest.mark.parametrize("stored", VERSIONS[1:], ids=lambda folder: folder.name)
def test_a_corpus_keeps_its_counterparts(stored):
    expected = json.loads((stored / "expected-comparer.json").read_text(encoding="utf-8"))["counterparts"]
    corpus = load_corpus(stored / "counterparts")
    assert corpus.hashes == corpus.info["hashes"]
    counterparts = [asdict(one) for row in corpus.splits["train"] for one in row.counterparts]
    assert json.loads(json.dumps(counterparts)) == expected


def test_a_corpus_keeps_its_rows_cues_edits_and_word_labels(stored, expected):
    corpus = load_corpus(stored / "corpus")
    assert corpus.hashes == corpus.info["hashes"]
    rows = [row for split in corpus.splits.values() for row in split]
    counts = [len(rows), sum(len(row.cues) for row in rows), sum(len(row.edits) for row in rows)]
    assert counts == expected["rows, cues and edits"]
    assert sum(len(row.spans) for row in rows) == expected.get("word labels", 0)


def test_a_checkpoint_resumes_to_where_its_run_ended(stored, expected, tmp_path, monkeypatch):
    monkeypatch.chdir(stored)  # a run may have started from a model beside it
    ended = expected.get("resumed", expected["lstm"])
    run = shutil.copytree(stored / "unfinished", tmp_path / "run")
    state, _ = load_checkpoint(run / CHECKPOINT)
    model = mightnot.train(Recipe.model_validate(state.recipe), stored / "corpus", run, device="cpu", progress=False)
    assert model.training["history"][: len(state.history)] == state.history
    np.testing.assert_allclose(model.encode(expected["texts"]).content, ended["latents"]["content"], atol=0.05)
    if "word latents" in ended:
        assert_same_word_labels(model, expected["texts"], ended)


@pytest.mark.parametrize(
    "stored", [one for one in VERSIONS if (one / "results.json").exists()], ids=lambda one: one.name
)
def test_results_make_a_report(stored, tmp_path):
    write_report([stored / "results.json"], tmp_path / "report.html")
    results = json.loads((stored / "results.json").read_text(encoding="utf-8"))
    assert f"{results['paper']['mig']['negation']['signed']:.3f}" in (tmp_path / "report.html").read_text(
        encoding="utf-8"
    )
