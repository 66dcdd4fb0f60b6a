"""The words and screen graphs against the PyTorch modules that they mirror."""

from dataclasses import astuple

import numpy as np
import pytest
import torch

from mightnot.nn.vae import Vae
from mightnot.runtime.onnx import OnnxRuntime
from mightnot.runtime.pytorch import TorchRuntime
from mightnot.storage.folder import open_folder
from mightnot.storage.weights import read_weights
from mightnot.text.units import Units
from mightnot.text.words import split_words
from mightnot.training.graphs import write_graphs
from mightnot.training.recipe_files import load_recipe

TEXTS = ["the lamp is not new .", "new", "my not-new kettle is probably not quiet " * 9, "our tent is small ."]
WORDS = [split_words(text) for text in TEXTS]
PLAIN = ("denied", "doubted", "conditional", "implied", "certainty", "kind")
LABELS = {
    "both sorts": ["words.labels.more={anchored=true}"],
    "none anchored": ["words.labels.scope=none"],
    "all anchored": [*(f"words.labels.{name}=none" for name in PLAIN), "screen.watches=[]"],
}


@pytest.fixture(scope="module", params=LABELS)
def runtimes(request, edit_model):
    """Random weights, so that no output is near a value that a mistake would give too."""
    folder = open_folder(edit_model)
    recipe, assets = load_recipe(folder.manifest.recipe, LABELS[request.param]), folder.assets()
    torch.manual_seed(0)
    exact = TorchRuntime(recipe, assets, Vae(recipe, assets).weights(), torch.device("cpu"))
    return exact, OnnxRuntime(write_graphs(exact.vae, recipe, assets), assets)


def assert_alike(ours, theirs):
    assert len(ours) == len(theirs)
    for one, other in zip(ours, theirs, strict=True):
        for array, expected in zip(astuple(one), astuple(other), strict=True):
            assert array.shape[:2] == expected.shape[:2] and array.size == expected.size
            np.testing.assert_allclose(array.ravel(), expected.ravel(), atol=1e-5)


@pytest.mark.parametrize("anchors", [[[3, 0], [0], [], [4]], [[], [], [], []]], ids=["anchors", "no anchor"])
def test_the_words_graph_is_the_word_network(runtimes, anchors):
    exact, graph = runtimes
    states = exact.read(TEXTS, WORDS).unit_states
    assert [len(one) for one in states] == [Units(words).count for words in WORDS]
    assert_alike(graph.label_words(states, anchors), exact.label_words(states, anchors))


def test_the_graphs_give_the_screens_logits_and_the_units_states(runtimes):
    exact, graph = runtimes
    np.testing.assert_allclose(graph.screen(WORDS), exact.screen(WORDS), atol=5e-3)
    ours, theirs = (np.concatenate(one.read(TEXTS, WORDS).unit_states) for one in runtimes)
    np.testing.assert_allclose(ours, theirs, atol=0.05)


def test_no_result_depends_on_its_neighbours(runtimes):
    anchors = [[3], [0], [5, 9], []]
    for runtime in runtimes:
        alone = [
            runtime.label_words(runtime.read([text], [words]).unit_states, [own])[0]
            for text, words, own in zip(TEXTS, WORDS, anchors, strict=True)
        ]
        assert_alike(runtime.label_words(runtime.read(TEXTS, WORDS).unit_states, anchors), alone)
        glances = np.concatenate([runtime.screen([words]) for words in WORDS])
        np.testing.assert_allclose(runtime.screen(WORDS), glances, atol=1e-5)


def test_an_export_gives_pytorch_these_weights_back_exactly(edit_model, exported_model):
    source, exported = (read_weights(open_folder(folder)) for folder in (edit_model, exported_model))
    names = [name for name in source if name.startswith(("words.", "screen."))]
    assert exported.keys() == source.keys() and {"words.logvar.bias", "screen.project.weight"} <= set(names)
    assert all(torch.equal(exported[name], source[name]) for name in names)
