import csv
from pathlib import Path

import numpy as np
import pytest
import torch

import mightnot
from benchmarks.finetune import COMMANDS, PAIR_COMMANDS, TERM_COMMANDS
from mightnot.corpus.sieve import text_key
from mightnot.objectives.base import Forward
from mightnot.schema.rows import Row
from mightnot.storage.folder import open_folder
from mightnot.training.learner import Learner
from mightnot.training.recipe_files import load_recipe
from mightnot.training.rehearsal import Rehearsal
from mightnot.training.setup import with_parts_of_start

ROOT = Path(__file__).parents[2]
LOGS = ROOT / "docs/tutorials/maintenance"


def log_texts(name):
    with (LOGS / name).open(encoding="utf-8", newline="") as stream:
        return [record["text"] for record in csv.DictReader(stream)]


@pytest.fixture(scope="module")
def learner():
    recipe = with_parts_of_start(load_recipe("finetune", ["training.precision=float32"]))
    learner = Learner(recipe, open_folder("default").assets(), torch.device("cpu"))
    learner.load_start(learner.vae)
    return learner


def anchor_terms(learner, labels, nudge):
    """The terms for one plain sentence, with the encoder's last bias moved by `nudge`."""
    vae, batch = learner.vae.eval(), learner.featurizer.of_rows([Row("1", "The pump is running.", labels, "", True)])
    bias = vae.encoder.transformer.encoder.layer[-1].output.LayerNorm.bias
    with torch.no_grad():
        kept = bias.clone()
        bias += nudge
        terms = learner.objectives["anchor"].terms(Forward(vae, batch, vae.infer(batch), 1.0))
        bias.copy_(kept)
    return {name.removeprefix("anchor/"): float(term.value) for name, term in terms.items()}


def test_the_anchor_costs_nothing_until_the_model_moves(learner):
    terms = anchor_terms(learner, {}, 0)
    assert terms.keys() >= {"content", "factors", "cues", "edits", "states"}
    assert terms == pytest.approx(dict.fromkeys(terms, 0), abs=1e-4)
    assert min(anchor_terms(learner, {}, 0.5).values()) > 0


def test_the_anchor_lets_go_of_the_factors_that_a_label_disputes(learner):
    unlabelled = anchor_terms(learner, {}, 0.5)
    labelled = unlabelled | {"states": 0}
    assert anchor_terms(learner, {"negated": False, "uncertain": False}, 0.5) == labelled
    assert anchor_terms(learner, {"negated": True, "uncertain": True}, 0.5) == labelled | {"factors": 0, "cues": 0}
    assert 0 < anchor_terms(learner, {"negated": True}, 0.5)["factors"] < unlabelled["factors"]


def test_the_starting_model_stays_out_of_checkpoints(learner):
    assert not [name for name in learner.state() if name.startswith("objective/")]


def test_rehearsal_rows_are_seeded_filled_in_and_unlabelled():
    rehearsal = Rehearsal(0, has_word_labels=True)
    rows = rehearsal.rows(50, np.random.default_rng(1))
    assert rows == rehearsal.rows(50, np.random.default_rng(1))
    assert len({row.text for row in rows}) > 40 and not any(row.labels for row in rows)
    assert not [text for text in rehearsal.texts if not text.strip() or "|" in text]


def test_the_tutorial_holds_its_scored_rows_out():
    held_out, labelled = log_texts("held-out.csv"), log_texts("labelled.csv")
    seen = [*labelled, *(LOGS / "more.txt").read_text(encoding="utf-8").splitlines()]
    assert (len(labelled), len(held_out)) == (300, 200)
    assert set(map(text_key, held_out)).isdisjoint(map(text_key, seen))


def test_every_term_of_the_tutorial_is_kept(tmp_path):
    assert list(mightnot.prepare(LOGS / "terms.csv", tmp_path)["counts"].values()) == [{"kept": 209, "read": 209}]


@pytest.mark.parametrize("section", [COMMANDS, TERM_COMMANDS, PAIR_COMMANDS], ids=["sentences", "terms", "pairs"])
def test_the_benchmark_runs_the_commands_of_the_tutorial(section):
    commands = "".join(f"mightnot {' '.join(map(str, command))}\n" for command in section)
    assert commands.replace(f"{ROOT}/", "") in (LOGS.parent / "finetune.md").read_text(encoding="utf-8")


@pytest.mark.filterwarnings("ignore:a class of")
def test_the_shipped_model_learns_a_cue_from_labels_of_one_factor(tmp_path, monkeypatch):
    monkeypatch.setattr("mightnot.training.reference.ReferenceEncoder.__init__", None)  # it would need a download
    parts = ["Pump", "Fan", "Valve", "Motor", "Hoist", "Boiler", "Mixer", "Press", "Chiller", "Drive"]
    lines = [f"{part} tested {verdict}" for part in parts for verdict in ("NOK,yes", "OK,no")]
    (tmp_path / "logs.csv").write_text("\n".join(["text,negated", *lines]))
    mightnot.prepare(tmp_path / "logs.csv", tmp_path / "corpus")
    settings = {"steps": 20, "overrides": ["training.batch_size=6", "training.evaluations=1"], "progress": False}
    mightnot.train("finetune", tmp_path / "corpus", tmp_path / "run", device="cpu", **settings)
    tuned = mightnot.load(mightnot.export(tmp_path / "run", tmp_path / "tuned"))
    calibration = open_folder("default").manifest.calibration
    texts = ["Crane tested NOK", "Crane tested OK", "It might rain."]
    assert not mightnot.load().analyze(texts[0]).negated
    assert [(one.negated, one.uncertain) for one in tuned.analyze(texts)] == [(1, 0), (0, 0), (0, 1)]
    assert tuned.judges and open_folder(tmp_path / "tuned").manifest.calibration == calibration
    assert tuned.rewrite("The lid doesn't close.", negated=False).rewrite == "The lid closes."


def test_half_of_a_batch_is_rehearsal(learner):
    batch = learner.batch([Row("1", "Nil leaks.", {"negated": True}, "", True)] * 3, step=0)
    assert batch.labels["negation"].ge(0).tolist() == [True] * 3 + [False] * 3
