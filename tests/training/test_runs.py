import errno
import json
import signal
import subprocess
import sys
from pathlib import Path

import filelock
import pytest
import torch
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

import mightnot
from mightnot.corpus.store import load_corpus, save_corpus
from mightnot.errors import FormatError, InputError, TrainingError
from mightnot.schema.rows import Row
from mightnot.training import loop
from mightnot.training.checkpoint import CHECKPOINT, load_checkpoint
from mightnot.training.learner import Learner

# Every source of noise is on, so that a resumed run must reproduce them all.
NOISY = ["training.steps=9", "training.checkpoint_seconds=0", "decoder.teacher_forcing=0.5", "decoder.layers=2"]
NOISY += ["decoder.dropout=0.3", "encoder.word_dropout=0.2", "encoder.embedding_dropout=0.1"]


def train(corpus, out, recipe="smoke", overrides=NOISY, **options):
    return mightnot.train(recipe, corpus, out, overrides=overrides, **{"device": "cpu", "progress": False} | options)


def weights(folder):
    return (folder / "weights.safetensors").read_bytes()


def at_step(patch, number, action):
    step = Learner.step

    def hooked(self, batch, index, progress):
        if index == number:
            action(self)
        return step(self, batch, index, progress)

    patch.setattr(Learner, "step", hooked)


def interrupt(corpus, out, **options):
    with pytest.MonkeyPatch.context() as patch, pytest.raises(KeyboardInterrupt):
        at_step(patch, 4, lambda _: signal.raise_signal(signal.SIGINT))
        train(corpus, out, **options)


@pytest.fixture(scope="module")
def unbroken(toy_corpus, tmp_path_factory):
    folder = tmp_path_factory.mktemp("unbroken")
    assert train(toy_corpus, folder).training["best_step"] == 9
    return weights(folder)


def test_ctrl_c_saves_the_step_in_hand_and_resumes_to_the_same_weights(toy_corpus, tmp_path, unbroken):
    interrupt(toy_corpus, tmp_path)
    assert load_checkpoint(tmp_path / CHECKPOINT)[0].steps == 5
    assert mightnot.load(tmp_path).training["finished"] is False
    assert train(toy_corpus, tmp_path).training["finished"] is True
    assert weights(tmp_path) == unbroken
    assert not (tmp_path / CHECKPOINT).exists()


def test_a_paper_run_that_began_by_dropping_words_goes_on_so(toy_corpus, tmp_path):
    parts = ("encoder", "decoder")
    small = ["training.steps=6", "training.batch_size=4", "training.evaluations=1"]
    small += [f"{part}.{size}=8" for part in parts for size in ("embedding_size", "hidden_size")]
    earlier = [f"{part}.{setting}" for part in parts for setting in ("word_dropout=0.5", "embedding_dropout=0")]
    interrupt(toy_corpus, tmp_path, recipe="paper/elbo", overrides=small + earlier)
    with pytest.raises(TrainingError, match="other settings"):
        train(toy_corpus, tmp_path, "paper/elbo", [*small, "seed=1"])
    with pytest.warns(UserWarning, match="the settings it had"):
        encoder = train(toy_corpus, tmp_path, "paper/elbo", small).recipe.encoder
    assert (encoder.word_dropout, encoder.embedding_dropout) == (0.5, 0)


def test_an_edit_model_resumes_to_the_same_weights(toy_corpus, tmp_path, edit_settings):
    options = {"recipe": "default", "overrides": [*edit_settings, "training.steps=8"]}
    train(toy_corpus, tmp_path / "whole", **options)
    interrupt(toy_corpus, tmp_path / "broken", **options)
    train(toy_corpus, tmp_path / "broken", **options)
    assert weights(tmp_path / "broken") == weights(tmp_path / "whole")


KILLED_WHILE_SAVING = """
import json, os, pathlib, signal, sys, mightnot
writes, write = [], pathlib.Path.write_bytes
def half_written(path, content):
    writes.append("checkpoint" in path.name)
    if sum(writes) == 5:
        write(path, content[:100])
        os.kill(os.getpid(), signal.SIGKILL)
    write(path, content)
pathlib.Path.write_bytes = half_written
mightnot.train("smoke", sys.argv[1], sys.argv[2], overrides=json.loads(sys.argv[3]), device="cpu")
"""


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGKILL")
def test_sigkill_in_the_middle_of_a_save_resumes_to_the_same_weights(toy_corpus, tmp_path, unbroken):
    command = [sys.executable, "-c", KILLED_WHILE_SAVING, toy_corpus, tmp_path, json.dumps(NOISY)]
    assert subprocess.run(command, capture_output=True).returncode == -signal.SIGKILL
    assert load_checkpoint(tmp_path / CHECKPOINT)[0].steps == 4
    train(toy_corpus, tmp_path)
    assert weights(tmp_path) == unbroken
    assert not list(tmp_path.glob("*.partial"))


@pytest.mark.parametrize(("file", "failing_write"), [("checkpoint", 5), ("weights", 2), ("weights", 4)])
def test_a_full_disk_loses_nothing(toy_corpus, tmp_path, unbroken, monkeypatch, file, failing_write):
    writes, write = [], Path.write_bytes

    def filling(path, content):
        writes.append(file in path.name)
        if writes[-1] and sum(writes) == failing_write:
            write(path, content[:100])
            raise OSError(errno.ENOSPC, "No space left on device")
        write(path, content)

    monkeypatch.setattr(Path, "write_bytes", filling)
    with pytest.raises(TrainingError, match="No space left on device"):
        train(toy_corpus, tmp_path)
    assert mightnot.load(tmp_path).training["finished"] is False
    train(toy_corpus, tmp_path)
    assert weights(tmp_path) == unbroken


def test_a_non_finite_loss_stops_the_run_and_keeps_the_last_good_checkpoint(toy_corpus, tmp_path, monkeypatch):
    at_step(monkeypatch, 4, lambda learner: learner.vae.latents.mean.bias.data.fill_(torch.nan))
    with pytest.raises(TrainingError, match="stopped being finite by step 5"):
        train(toy_corpus, tmp_path)
    state, tensors = load_checkpoint(tmp_path / CHECKPOINT)
    assert state.steps == 4
    assert all(tensor.isfinite().all() for tensor in tensors.values())


def test_the_best_dev_model_is_kept(toy_corpus, tmp_path, monkeypatch):
    losses, seen = iter([3.0, 1.0, 2.0]), []

    def scripted(learner, rows):
        seen.append(learner.vae.heads["negation"].linear.bias.tolist())
        return {"loss": next(losses)}

    monkeypatch.setattr(loop, "validate", scripted)
    assert train(toy_corpus, tmp_path).training["best_step"] == 6
    assert json.loads((tmp_path / "model.json").read_text())["heads"]["negation"]["bias"] == seen[1] != seen[2]


def test_a_finished_run_is_overwritten_only_when_asked(toy_corpus, tmp_path, unbroken):
    train(toy_corpus, tmp_path, steps=2)
    before = weights(tmp_path)
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(TrainingError, match="holds a finished run"):
        train(toy_corpus, tmp_path)
    assert weights(tmp_path) == before
    train(toy_corpus, tmp_path, overwrite=True)
    assert (weights(tmp_path), (tmp_path / "notes.txt").read_text()) == (unbroken, "mine")


def test_resuming_refuses_other_settings_a_damaged_checkpoint_and_a_second_process(toy_corpus, tmp_path):
    interrupt(toy_corpus, tmp_path)
    with pytest.raises(TrainingError, match="other settings"):
        train(toy_corpus, tmp_path, steps=20)
    with filelock.FileLock(tmp_path / ".lock"), pytest.raises(TrainingError, match="another process"):
        train(toy_corpus, tmp_path)
    content = (tmp_path / CHECKPOINT).read_bytes()
    for damaged in (content[:-9], content[:-9] + b"123456789"):
        (tmp_path / CHECKPOINT).write_bytes(damaged)
        with pytest.raises(FormatError, match="is damaged"):
            train(toy_corpus, tmp_path)


def test_budgets(toy_corpus, tmp_path):
    weak = sum(not row.gold for row in load_corpus(toy_corpus).splits["train"])
    assert train(toy_corpus, tmp_path / "a", epochs=2).training["steps"] == 2 * -(-weak // 26)
    assert train(toy_corpus, tmp_path / "b", minutes=1e-9).training["steps"] == 1
    with pytest.raises(InputError, match="one budget"):
        train(toy_corpus, tmp_path / "c", minutes=1, steps=1)


def test_tensorboard_reads_the_scalars_and_reconstructions(smoke_model):
    events = EventAccumulator(str(smoke_model / "tensorboard")).Reload()
    history = mightnot.load(smoke_model).training["history"]
    assert [event.value for event in events.Scalars("dev/loss")] == pytest.approx([h["dev"]["loss"] for h in history])
    assert b" .\n    -> " in events.Tensors("dev/reconstructions/text_summary")[-1].tensor_proto.string_val[0]


def test_other_factors_train_through_a_recipe_alone(tmp_path):
    verbs = {"past": "was", "present": "is", "future": "will be"}
    rows = [
        Row("", f"the {noun} {verb} red", {"when": tense if noun != "cup" else None}, "toy", True)
        for noun in ("cup", "hat", "van", "box")
        for tense, verb in verbs.items()
    ]
    save_corpus(tmp_path / "corpus", dict.fromkeys(("train", "dev", "test"), rows))
    factors = 'factors=[{name="tense", field="when", size=2, classes=["past", "present", "future"]}]'
    model = train(tmp_path / "corpus", tmp_path / "run", overrides=[factors, "training.steps=60"])
    assert [one.when for one in model.analyze([f"the hat {verb} red" for verb in verbs.values()])] == list(verbs)
    assert model.encode(["the hat is red"]).tense.shape == (1, 2)
    with pytest.raises(InputError, match="no training row has the field negated"):
        train(tmp_path / "corpus", tmp_path / "other")
