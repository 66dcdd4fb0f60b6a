"""What only a machine with a GPU can check."""

import numpy as np
import pytest
import torch

import mightnot
from mightnot.corpus.store import load_corpus
from mightnot.training.learner import Learner
from mightnot.training.recipe_files import load_recipe
from mightnot.training.setup import make_assets
from tests.training.test_runs import NOISY, interrupt, train

pytestmark = pytest.mark.skipif(
    not (torch.cuda.is_available() or torch.backends.mps.is_available()), reason="needs a GPU"
)
needs_cuda = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs CUDA")
TEXTS = ["The pump did not start, and the seal may be worn.", "It works.", "Nobody thinks that it rained."]


def test_a_stopped_run_resumes_and_learns(toy_corpus, tmp_path):
    interrupt(toy_corpus, tmp_path, overrides=[], device=None)
    assert train(toy_corpus, tmp_path, overrides=[], device=None).analyze("the lamp is not new .").negated


@needs_cuda
def test_a_resumed_run_draws_the_same_noise(toy_corpus, tmp_path):
    options = {"overrides": [*NOISY, "training.precision=float32"], "device": "cuda"}
    interrupt(toy_corpus, tmp_path / "stopped", **options)
    resumed, whole = (train(toy_corpus, tmp_path / name, **options).training for name in ("stopped", "whole"))
    assert resumed["best_loss"] == pytest.approx(whole["best_loss"], rel=1e-3)


@needs_cuda
def test_a_step_has_the_cpus_losses_and_gradients(toy_corpus):
    recipe, rows = load_recipe("smoke", ["training.precision=float32"]), load_corpus(toy_corpus).splits["train"]
    found = []
    for device in ("cpu", "cuda"):
        learner = Learner(recipe, make_assets(recipe, rows), torch.device(device))
        losses = learner.step(learner.batch(rows[:32], 0), 0, 0.5)
        found.append(losses | {name: one.grad for name, one in learner.vae.named_parameters()})
    torch.testing.assert_close(*found, check_device=False, rtol=1e-2, atol=1e-3)


@needs_cuda
def test_the_shipped_model_answers_as_on_onnx_runtime():
    plain, on_gpu = mightnot.load(), mightnot.load(device="cuda")
    for field in ("negated", "uncertain"):
        assert [getattr(one, field) for one in on_gpu.analyze(TEXTS)] == [
            getattr(one, field) for one in plain.analyze(TEXTS)
        ]
    assert on_gpu.rewrite(TEXTS[1], negated=True).rewrite == plain.rewrite(TEXTS[1], negated=True).rewrite
    scores = [model.compare(TEXTS[0], "The pump started.").score for model in (plain, on_gpu)]
    np.testing.assert_allclose(*scores, atol=0.05)
