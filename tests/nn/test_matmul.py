from types import SimpleNamespace

import pytest
import torch

from mightnot.corpus.store import load_corpus
from mightnot.nn import matmul
from mightnot.training.learner import Learner
from mightnot.training.recipe_files import load_recipe
from mightnot.training.setup import make_assets

CPU = torch.device("cpu")
OPERATORS = {
    "gone": {},
    "other arguments": {"_linear_pointwise": lambda left, right: left @ right.T},
    "other meaning": {"_linear_pointwise": lambda left, right, bias, *_: left @ right + bias},
}


@pytest.fixture
def losses(toy_corpus, monkeypatch):
    """Of two steps, at a size and on a CPU that take the fast products."""
    monkeypatch.setattr(torch.backends.cpu, "get_cpu_capability", lambda: "AVX512")
    rows = load_corpus(toy_corpus).splits["train"][:8]
    recipe = load_recipe("smoke", ["encoder.hidden_size=128", "training.whiten=false"])

    def losses():
        matmul._onednn.cache_clear()
        learner = Learner(recipe, make_assets(recipe, rows), CPU)
        return [learner.step(learner.batch(rows, step), step, 0.5)["loss"].item() for step in range(2)]

    yield losses
    matmul._onednn.cache_clear()


@pytest.mark.parametrize("change", OPERATORS)
def test_training_is_the_same_without_pytorchs_private_product(losses, monkeypatch, change):
    expected = losses()
    monkeypatch.setattr(torch.ops, "mkldnn", SimpleNamespace(**OPERATORS[change]))
    assert losses() == pytest.approx(expected, rel=1e-3)
    assert matmul._onednn() is None


def test_the_private_product_is_left_alone_without_avx512(losses, monkeypatch):
    monkeypatch.setattr(torch.backends.cpu, "get_cpu_capability", lambda: "AVX2")
    losses()
    assert matmul._onednn() is None


def test_bfloat16_is_found_without_the_private_check_and_else_not_used(monkeypatch):
    monkeypatch.delattr(torch.cpu, "_is_avx512_bf16_supported", raising=False)
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {"avx512_bf16": True}, raising=False)
    assert matmul.has_fast_bfloat16(CPU)
    monkeypatch.delattr(torch.cpu, "get_capabilities")
    assert not matmul.has_fast_bfloat16(CPU)
