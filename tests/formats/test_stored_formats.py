"""What earlier releases stored must open, whole. Each folder here was written once and is never made again."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import mightnot
from mightnot.corpus.store import load_corpus
from mightnot.report import write_report
from mightnot.schema.recipe import Recipe
from mightnot.training.checkpoint import CHECKPOINT, load_checkpoint


@pytest.fixture(params=sorted(Path(__file__).parent.glob("v[0-9]*")), ids=lambda folder: folder.name)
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


def test_a_corpus_keeps_its_rows_cues_and_edits(stored, expected):
    corpus = load_corpus(stored / "corpus")
    assert corpus.hashes == corpus.info["hashes"]
    rows = [row for split in corpus.splits.values() for row in split]
    counts = [len(rows), sum(len(row.cues) for row in rows), sum(len(row.edits) for row in rows)]
    assert counts == expected["rows, cues and edits"]


def test_a_checkpoint_resumes_to_where_its_run_ended(stored, expected, tmp_path):
    run = shutil.copytree(stored / "unfinished", tmp_path / "run")
    state, _ = load_checkpoint(run / CHECKPOINT)
    model = mightnot.train(Recipe.model_validate(state.recipe), stored / "corpus", run, device="cpu", progress=False)
    assert model.training["history"][: len(state.history)] == state.history
    np.testing.assert_allclose(
        model.encode(expected["texts"]).content, expected["lstm"]["latents"]["content"], atol=0.05
    )


def test_results_make_a_report(stored, tmp_path):
    write_report([stored / "results.json"], tmp_path / "report.html")
    results = json.loads((stored / "results.json").read_text(encoding="utf-8"))
    assert f"{results['paper']['mig']['negation']['signed']:.3f}" in (tmp_path / "report.html").read_text(
        encoding="utf-8"
    )
