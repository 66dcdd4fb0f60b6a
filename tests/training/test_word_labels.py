"""Learning word labels: the shipped ones from users' terms, and a user's own from a recipe."""

import json
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import safetensors
import safetensors.torch

import mightnot
from mightnot.corpus.store import load_corpus, save_corpus
from mightnot.errors import InputError, TrainingError
from mightnot.schema.recipe import ScreenConfig, WordsConfig
from mightnot.schema.rows import Span
from mightnot.storage.folder import open_folder
from mightnot.training.checkpoint import CHECKPOINT
from mightnot.training.recipe_files import load_recipe
from tests.conftest import QUALITIES, SUBJECTS
from tests.preparation.test_own_files import write_csv
from tests.training.test_runs import interrupt, train, weights

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

V1 = Path(__file__).parents[1] / "formats" / "v1"
TEXT = "our tent is not heavy ."
OWN_LABELS = """
[words.labels]
role = { classes = ["other", "owner", "thing"] }
target = { anchored = true }
"""


def with_roles(row):
    owner, thing = re.finditer(r"\w+", row.text[: row.text.index(" is ")])
    spans = [Span("role", 0, len(row.text), ("other",))]
    spans += Span("role", *owner.span(), ("owner",)), Span("role", *thing.span(), ("thing",))
    for anchor in ((cue.start, cue.end) for cue in row.cues):
        spans += Span("target", 0, len(row.text), (False,), anchor), Span("target", *thing.span(), (True,), anchor)
    return replace(row, spans=(*row.spans, *spans))


def changed_corpus(corpus, folder, change):
    save_corpus(folder, {split: map(change, rows) for split, rows in load_corpus(corpus).splits.items()})
    return folder


@pytest.fixture(scope="module")
def role_corpus(toy_corpus, tmp_path_factory):
    return changed_corpus(toy_corpus, tmp_path_factory.mktemp("roles"), with_roles)


@pytest.fixture(scope="module")
def term_corpus(tmp_path_factory):
    """A dialect that says "that" after a quality to deny it."""
    folder = tmp_path_factory.mktemp("terms")
    rows = [
        [f"{subject} is {quality}{ending} .", quality, status]
        for subject in SUBJECTS[:4]
        for quality in QUALITIES
        for ending, status in (("", "Affirmed"), (" that", "Negated"))
    ]
    mightnot.prepare(write_csv(folder / "terms.csv", rows, ["text", "term", "status"]), folder / "corpus")
    return folder / "corpus"


@pytest.fixture
def tuning(edit_settings):
    """The overrides that make `finetune` start from a toy model."""
    shrunk = [*edit_settings, "objectives.invariance.erased=0", "training.evaluations=1", "training.batch_size=8"]
    return lambda start: [*shrunk, "training.learning_rate=5e-3", f"training.start_from='{start}'"]


@pytest.fixture(autouse=True)
def toy_rehearsal(monkeypatch, toy_corpus):
    """General English is all unknown words to a toy model."""
    texts = [row.text for row in load_corpus(toy_corpus).splits["train"]]
    monkeypatch.setattr(
        "mightnot.training.rehearsal.Rehearsal.__init__", lambda self, *_: setattr(self, "texts", texts)
    )


def own_recipe(folder, base):
    (folder / "mine.toml").write_text(f'extends = "{base}"\n{OWN_LABELS}')
    return folder / "mine.toml"


def assert_knows_own_labels(model):
    words = model.label_words(TEXT)
    assert [word.labels["role"] for word in words] == ["owner", "thing", "other", "other", "other", "other"]
    assert [word.labels["target"] for word in words] == [{12: word.text == "tent"} for word in words]
    assert [(word.labels["denied"], word.latents["negation"][0] > 0) for word in words[1::3]] == [(0, 0), (1, 1)]


def test_a_label_of_ones_own_needs_only_a_recipe(role_corpus, edit_settings, tmp_path):
    assert_knows_own_labels(
        train(role_corpus, tmp_path / "run", own_recipe(tmp_path, "default"), edit_settings, steps=80)
    )
    assert_knows_own_labels(mightnot.load(mightnot.export(tmp_path / "run", tmp_path / "exported")))


def test_a_label_is_added_while_fine_tuning_and_not_dropped_unsaid(role_corpus, exported_model, tuning, tmp_path):
    recipe = own_recipe(tmp_path, "finetune")
    assert_knows_own_labels(train(role_corpus, tmp_path / "run", recipe, tuning(exported_model), steps=50))
    with pytest.warns(UserWarning, match="will lack the word labels role, target;"):
        train(role_corpus, tmp_path / "again", "finetune", tuning(tmp_path / "run"), steps=1)


def test_a_label_that_nothing_teaches_is_left_out(toy_corpus, exported_model, tuning, tmp_path):
    with pytest.warns(UserWarning, match="will lack the word labels role, target;"):
        model = train(toy_corpus, tmp_path / "run", own_recipe(tmp_path, "finetune"), tuning(exported_model), steps=1)
    assert "role" not in model.label_words(TEXT)[0].labels


def test_terms_are_learned_scored_and_exported(term_corpus, exported_model, tuning, tmp_path, capsys):
    train(term_corpus, tmp_path / "run", "finetune", tuning(exported_model), steps=50, progress=True)
    assert "Status accuracy on 12 test terms: 1.000, from 0.500 before training" in capsys.readouterr().err
    tuned = mightnot.load(mightnot.export(tmp_path / "run", tmp_path / "tuned"))
    texts = [f"our tent is {claim} ." for claim in ("new that", "new", "not new", "probably new")]
    assert [found.status for (found,) in tuned.assess(texts, "new")] == ["absent", "present", "absent", "possible"]
    assert tuned.rewrite(texts[1], negated=True).rewrite == texts[2]


def test_factors_without_labels_keep_their_means_and_calibration(
    term_corpus, edit_model, tuning, tmp_path, monkeypatch
):
    monkeypatch.setattr("mightnot.nn.latents.CLASS_MEAN_MEMORY", 1e-15)  # as after thousands of steps
    train(term_corpus, tmp_path, "finetune", tuning(edit_model), steps=3)
    before, after = (open_folder(folder).manifest.heads["negation"] for folder in (edit_model, tmp_path))
    np.testing.assert_allclose(after.class_means, before.class_means)
    assert after.temperature == before.temperature != 1


def test_terms_alone_cannot_train_a_new_model(term_corpus, tmp_path):
    with pytest.raises(InputError, match="no training row has the field negated"):
        train(term_corpus, tmp_path)


def test_a_format_1_model_is_tuned_without_a_warning(term_corpus, tuning, tmp_path):
    plain = train(V1 / "corpus", tmp_path / "plain", "finetune", tuning(V1 / "exported"), steps=2)
    assert plain.analyze(TEXT).negated and not plain.recipe.words.labels
    tuned = train(term_corpus, tmp_path / "terms", "finetune", tuning(V1 / "edit"), steps=2)
    assert list(tuned.label_words(TEXT)[0].labels) == ["denied", "doubted", "conditional"]


@pytest.mark.parametrize(
    ("span", "message"),
    [
        (Span("denied", 0, 2, ("maybe",)), "not its class; use one of False, True"),
        (Span("scope", 0, 2, ("inside",)), "give each of its spans an anchor"),
        (Span("denied", 0, 2, (True,), (0, 2)), "remove the anchor"),
    ],
)
def test_a_span_that_does_not_fit_the_recipe_is_named(toy_corpus, edit_settings, tmp_path, span, message):
    corpus = changed_corpus(toy_corpus, tmp_path / "corpus", lambda row: replace(row, spans=(*row.spans, span)))
    with pytest.raises(InputError, match=message):
        train(corpus, tmp_path / "run", "default", edit_settings)


def as_format_1(checkpoint):
    with safetensors.safe_open(checkpoint, "pt") as stored:
        record = json.loads(stored.metadata()["mightnot"]) | {"format_version": 1}
    del record["state"]["recipe"]["words"], record["state"]["recipe"]["screen"]
    checkpoint.write_bytes(
        safetensors.torch.save(safetensors.torch.load_file(checkpoint), {"mightnot": json.dumps(record)})
    )


@pytest.mark.parametrize("is_shipped", [True, False], ids=["a shipped recipe", "one that extends it"])
def test_a_format_1_run_resumes_though_its_recipe_has_gained_word_labels(edit_settings, tmp_path, is_shipped):
    (tmp_path / "mine.toml").write_text('extends = "default"')
    recipe, settings = "default" if is_shipped else tmp_path / "mine.toml", [*edit_settings, "training.steps=6"]
    released = load_recipe(recipe, settings).model_copy(update={"words": WordsConfig(), "screen": ScreenConfig()})
    as_released = {"recipe": released, "overrides": []}
    train(V1 / "corpus", tmp_path / "whole", **as_released)
    interrupt(V1 / "corpus", tmp_path / "run", **as_released)
    with pytest.raises(TrainingError, match="other settings"), pytest.warns(UserWarning, match="will lack"):
        train(V1 / "corpus", tmp_path / "run", recipe, settings)
    as_format_1(tmp_path / "run" / CHECKPOINT)
    with pytest.warns(UserWarning, match="goes on with the settings it had"):
        train(V1 / "corpus", tmp_path / "run", recipe, settings)
    assert weights(tmp_path / "run") == weights(tmp_path / "whole")
