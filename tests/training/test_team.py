"""Two gloo processes on loopback."""

import os
import socket
import subprocess
import sys
from dataclasses import replace

import pytest
import safetensors.torch
import torch

import mightnot
from mightnot.corpus.store import load_corpus, save_corpus
from mightnot.training.checkpoint import CHECKPOINT, load_checkpoint

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="names Linux's loopback interface")

# Every critic, noise on both sides, and a batch that does not split evenly.
SETTINGS = ["training.steps=12", "training.batch_size=15", "training.checkpoint_seconds=0", "training.whiten=false"]
SETTINGS += ["objectives.length.weight=1", "encoder.deletion=0.1", "training.learning_rate=3e-3"]

# Keeps the last checkpoint, which alone holds the critics. KILL_AT ends the second process in mid-run.
WORKER = """
import os, shutil, signal, sys
from mightnot.cli import main
from mightnot.training import learner, loop

step, finish = learner.Learner.step, loop.Run._finish

def fatal_step(self, batch, index, progress):
    if os.environ.get("RANK") == "1" and os.environ.get("KILL_AT") == str(index):
        os.kill(os.getpid(), signal.SIGKILL)
    return step(self, batch, index, progress)

def keeping_finish(self):
    shutil.copy(self.folder / "checkpoint.safetensors", self.folder / "last.safetensors")
    finish(self)

learner.Learner.step, loop.Run._finish = fatal_step, keeping_finish
main()
"""


def launch(corpus, out, processes, recipe="smoke", settings=SETTINGS, **variables):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    script = out.with_suffix(".py")
    script.write_text(WORKER)
    torchrun = ["-m", "torch.distributed.run", f"--nproc-per-node={processes}", "--master-addr=127.0.0.1"]
    torchrun += [f"--master-port={port}", "--local-addr=127.0.0.1"]
    train = ["train", recipe, "--data", corpus, "--out", out, "--device", "cpu", *(f"--set={one}" for one in settings)]
    command = [sys.executable, *(torchrun if processes > 1 else []), script, *train]
    environment = os.environ | {"GLOO_SOCKET_IFNAME": "lo", "OMP_NUM_THREADS": "1"} | variables
    return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=400)


def final_state(corpus, out, processes, **options):
    done = launch(corpus, out, processes, **options)
    assert done.returncode == 0, done.stderr
    tensors = safetensors.torch.load_file(out / "last.safetensors")
    return {name: tensor for name, tensor in tensors.items() if name.startswith(("vae/", "objective/"))}


@pytest.fixture(scope="module")
def by_two(toy_corpus, tmp_path_factory):
    return final_state(toy_corpus, tmp_path_factory.mktemp("team") / "two", 2)


def test_two_processes_match_one_critics_included(toy_corpus, tmp_path, by_two):
    assert {name.split("/")[1] for name in by_two if name.startswith("objective/")} == {"adv", "min", "length"}
    torch.testing.assert_close(by_two, final_state(toy_corpus, tmp_path / "one", 1), atol=2e-4, rtol=1e-3)


def test_a_run_resumes_after_one_process_is_killed(toy_corpus, tmp_path, by_two):
    out = tmp_path / "run"
    assert launch(toy_corpus, out, 2, KILL_AT="7").returncode != 0
    assert load_checkpoint(out / CHECKPOINT)[0].steps in (6, 7)
    torch.testing.assert_close(final_state(toy_corpus, out, 2), by_two, atol=0, rtol=0)
    assert mightnot.load(out).training["steps"] == 12


def test_two_processes_match_one_on_word_labels_that_few_rows_have(toy_corpus, edit_settings, tmp_path):
    """The extra row stands last, so in most steps only the second process has a word label."""
    splits = load_corpus(toy_corpus).splits
    splits["train"][8:] = [replace(row, spans=()) for row in splits["train"][8:]]
    save_corpus(tmp_path / "corpus", splits)
    settings = [*edit_settings, "training.steps=6", "training.batch_size=5", "words.labels.denied.rows_per_step=1"]
    settings += ["training.precision=float32", "training.evaluations=1", "objectives.similarity.weight=0"]
    # Each process draws its own noise for words.
    settings += [f"words.labels.{name}.latent=none" for name in ("denied", "doubted", "claim_denied", "claim_doubted")]
    settings += ["words.dropout=0"]
    done = launch(tmp_path / "corpus", tmp_path / "two", 2, "default", settings)
    assert done.returncode == 0, done.stderr
    assert done.stderr.count("Status accuracy on 80 dev terms") == 1
    mightnot.train("default", tmp_path / "corpus", tmp_path / "one", overrides=settings, device="cpu", progress=False)
    one, two = (safetensors.torch.load_file(tmp_path / run / "weights.safetensors") for run in ("one", "two"))
    names = [name for name in one if name.startswith(("words.", "screen."))]
    torch.testing.assert_close([two[name] for name in names], [one[name] for name in names], atol=1e-3, rtol=0)
