import pytest
import torch

from mightnot.runtime.device import pick_device
from mightnot.training.recipe_files import load_recipe
from tests.conftest import toy_rows

TEXT = "the lamp is cheap ."


@pytest.fixture
def mac(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: True)


@pytest.mark.parametrize(
    "command",
    [
        ["analyze", TEXT],
        ["rewrite", "--negated", TEXT],
        ["encode", TEXT, "--output", "latents.npz"],
        ["compare", TEXT, TEXT],
        ["prepare", "texts.txt", "--out", "corpus"],
        ["serve", "--port", 0],
        ["generate", "reconstruct", TEXT],
        ["generate", "sample"],
        ["generate", "interpolate", TEXT, TEXT],
        ["generate", "transfer", TEXT, "--source", TEXT],
    ],
    ids=str,
)
def test_the_device_reaches_the_model(cli, command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "texts.txt").write_text("".join(f"{row.text}\n" for row in toy_rows()))
    assert "the device abacus is not available" in cli(*command, "--device", "abacus", status=2).err


def test_evaluate_takes_a_device(cli, smoke_model, toy_corpus, tmp_path):
    printed = cli("evaluate", smoke_model, "--data", toy_corpus, "--out", tmp_path, "--device", "abacus", status=2)
    assert "the device abacus is not available" in printed.err


@pytest.mark.parametrize(("recipe", "device"), [("cpu/full", "cpu"), ("cpu/pretrained", "cpu"), ("default", "mps")])
def test_on_a_mac_only_a_model_without_an_lstm_takes_mps(mac, recipe, device):
    assert pick_device(None, load_recipe(recipe, [])).type == device


def test_on_a_mac_an_lstm_trains_and_loads_on_the_cpu(mac, cli, toy_corpus, tmp_path):
    assert "on cpu" in cli("train", "smoke", "--data", toy_corpus, "--out", tmp_path, "--steps", 2).err
    assert cli("analyze", TEXT, "--model", tmp_path).out
