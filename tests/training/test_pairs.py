"""Fine-tuning on texts and their rewrites."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
import torch

import mightnot
from benchmarks.finetune import PAIR_COMMANDS
from mightnot.corpus.store import load_corpus
from mightnot.errors import InputError, RecipeError
from mightnot.objectives.base import Forward
from mightnot.storage.folder import open_folder
from mightnot.training.pair_scores import rewrites_right
from mightnot.training.recipe_files import load_recipe
from mightnot.training.rehearsal import MoveRehearsal
from mightnot.training.rewriter_learner import RewriterLearner
from mightnot.training.setup import for_pairs, make_assets, with_parts_of_start
from mightnot.training.slips import with_slips

FORMATS = Path(__file__).parents[1] / "formats"
GENERAL = ["The lid doesn't close.", "It might rain.", "We walked home along the river.", "No fever or cough."]


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pairs")
    assert list(mightnot.prepare(PAIR_COMMANDS[0][1], folder)["counts"].values()) == [{"kept": 95, "read": 95}]
    return folder


@pytest.fixture(scope="module")
def tuned(corpus, tmp_path_factory):
    folder = tmp_path_factory.mktemp("tuned")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("mightnot.training.reference.ReferenceEncoder.__init__", None)  # it would need a download
        mightnot.train("finetune", corpus, folder / "run", device="cpu", progress=False)
    return mightnot.export(folder / "run", folder / "model")


def test_the_tutorial_teaches_a_new_wording_and_keeps_general_rewriting(corpus, tuned):
    model, shipped, rows = mightnot.load(tuned), mightnot.load(), load_corpus(corpus).splits["dev"]
    assert np.mean(rewrites_right(model, rows)) >= 0.7 > np.mean(rewrites_right(shipped, rows))
    hedged = model.rewrite("The mortgage covers the whole estate.", uncertain=True)
    assert hedged.rewrite == "The mortgage would appear to cover the whole estate."
    assert model.rewrite("The lid doesn't close.", negated=False).rewrite == "The lid closes."
    assert model.rewrite("The lid closes.", negated=True).rewrite == "The lid doesn't close."


def test_only_the_rewriter_changes(tuned):
    before, after = open_folder("default"), open_folder(tuned)
    assert {name for name, graph in after.graphs().items() if graph != before.graphs()[name]} == {"rewriter"}
    assert after.manifest.calibration == before.manifest.calibration
    assert mightnot.load(tuned).analyze(GENERAL) == mightnot.load().analyze(GENERAL)


def test_new_tags_start_unlikely_and_the_anchor_at_nothing(corpus):
    recipe = with_parts_of_start(for_pairs(load_recipe("finetune", ["training.precision=float32"])))
    rows, known = load_corpus(corpus).splits["train"], len(open_folder("default").assets().rewriter_tags)
    assets = make_assets(recipe, rows)
    learner = RewriterLearner(recipe, assets, torch.device("cpu"))
    learner.load_start(vae := learner.vae.eval())
    batch = learner.batch(rows[:8], 0)
    with torch.no_grad():
        forward = Forward(vae, batch, learner.infer(batch), 1.0)
        terms = learner.objectives["anchor"].terms(forward)
        states = forward.inference.encoded.word_states[batch.lessons.word]
        tags = vae.rewriter(states, batch.lessons.steering, batch.lessons.lanes).tags.softmax(1)
    assert "GOVERN:would appear to" in assets.rewriter_tags[known:] and tags[:, known:].max() < 0.01
    assert [float(term.value) for term in terms.values()] == pytest.approx([0, 0, 0], abs=1e-4)


def test_rehearsal_has_graded_and_aimed_moves_and_slips_are_never_the_rewrite(corpus):
    rng = np.random.default_rng(0)
    moves = [row.lessons[0].move for row in MoveRehearsal().rows(200, rng)]
    assert any(move.graded and move.adds for move in moves) and any(move.at is not None for move in moves)
    lessons = [with_slips(row, rng).lessons[0] for row in load_corpus(corpus).splits["train"]]
    assert sum(bool(one.bad) for one in lessons) > 10 and not any(set(one.bad) & set(one.good) for one in lessons)


def test_a_corpus_of_both_labels_and_rewrites_is_an_error(corpus, tmp_path):
    with (shutil.copytree(corpus, tmp_path / "both") / "train.jsonl").open("a") as stream:
        stream.write(json.dumps({"text": "No leaks.", "negated": True}) + "\n")
    with pytest.raises(InputError, match="both labels and rewrites; prepare each on its own"):
        mightnot.train("finetune", tmp_path / "both", tmp_path / "run")


def test_a_start_without_a_rewriter_is_an_error(corpus, tmp_path):
    start = next(path.parent for path in FORMATS.glob("v1/**/encoder.onnx"))
    with pytest.raises(RecipeError, match="has no rewriter"):
        mightnot.train("finetune", corpus, tmp_path / "run", overrides=[f"training.start_from={start}"])
