import pickle
import subprocess
import sys

import numpy as np
import pytest
import torch

import mightnot
from mightnot.corpus.store import load_corpus
from mightnot.nn.vae import Vae
from mightnot.runtime.onnx import OnnxRuntime
from mightnot.runtime.pytorch import TorchRuntime
from mightnot.schema.assets import Assets
from mightnot.text.vocabulary import SPECIALS, START, Vocabulary
from mightnot.training.graphs import write_graphs
from mightnot.training.recipe_files import load_recipe

TEXTS = ["the lamp is not new .", "", "our tent is probably heavy , or a lamp ."]
DEEP = ["encoder.layers=2", "decoder.layers=3"]
PLAIN = [f"decoder.{key}=false" for key in ("tie_embeddings", "feed_latents", "layer_norm")]
TENSE = "{name='tense', field='tense', classes=['past', 'now', 'future'], size=3}"


@pytest.fixture(scope="module")
def exported(smoke_model, tmp_path_factory):
    return mightnot.export(smoke_model, tmp_path_factory.mktemp("exported-lstm"))


@pytest.mark.parametrize(
    "settings",
    [
        DEEP,
        [*DEEP, *PLAIN, "encoder.layer_norm=false", "encoder.hidden_size=20", "latents.tanh_logvar=true"],
        ["latents.discrete=true", f"factors=[{{name='negation', field='negated'}}, {TENSE}]"],
    ],
    ids=["deep", "plain", "discrete"],
)
def test_the_graphs_mirror_the_network(settings):
    recipe, assets = load_recipe("smoke", settings), Assets(Vocabulary.of(TEXTS).tokens)
    torch.manual_seed(0)
    weights = {name: weight + torch.randn_like(weight) / 10 for name, weight in Vae(recipe, assets).weights().items()}
    exact = TorchRuntime(recipe, assets, weights, torch.device("cpu"))
    z = np.random.default_rng(0).standard_normal((2, sum(recipe.latent_sizes.values())), np.float32)

    def outputs(runtime):
        reading, advance = runtime.read(TEXTS, []), runtime.next_logits(z)
        steps = [([START, START], [0, 1]), ([4, 5, 6], [1, 1, 0]), ([7, 3], [2, 0])]
        return [reading.mean, reading.std, *(advance(*map(np.int64, step)) for step in steps)]

    rounded = OnnxRuntime(write_graphs(exact.vae, recipe, assets), assets)
    for expected, found in zip(outputs(exact), outputs(rounded), strict=True):
        np.testing.assert_allclose(found, expected, atol=0.08)


def test_the_papers_sizes_fit_in_seven_megabytes():
    recipe, assets = load_recipe("cpu/full", []), Assets([*SPECIALS, *map(str, range(4000))])
    assert sum(map(len, write_graphs(Vae(recipe, assets), recipe, assets).values())) < 7e6


@pytest.mark.parametrize("device", [None, "cpu"], ids=["onnxruntime", "pytorch"])
@pytest.mark.parametrize("method", ["greedy", "sample", "beam"])
def test_the_exported_model_writes_what_its_source_does(smoke_model, exported, toy_corpus, device, method):
    texts = [row.text for row in load_corpus(toy_corpus).splits["test"]]

    def written(model):
        return [
            *model.reconstruct(texts, method),
            *model.sample(20, method, negated=True),
            *model.interpolate(texts[0], texts[1], method=method),
            *model.transfer(texts[:9], texts[9], method=method),
            *(one.rewrite for one in model.rewrite(texts[:9], negated=True)),
        ]

    assert np.mean(np.equal(written(mightnot.load(exported, device=device)), written(mightnot.load(smoke_model)))) > 0.9


def test_a_result_does_not_depend_on_its_batch_or_on_a_pickle(exported):
    model = mightnot.load(exported)
    alone = np.stack([model.encode(text).content for text in TEXTS])
    np.testing.assert_allclose(model.encode(TEXTS).content, alone, atol=1e-5)
    assert pickle.loads(pickle.dumps(model)).sample(9) == model.sample(9)


def test_a_pretrained_encoder_is_exported_with_the_lstm_decoder(tiny_bert, toy_corpus, tmp_path):
    settings = [f"encoder.source='{tiny_bert}'", "encoder.layers=1", "encoder.frozen_layers=0"]
    settings += ["decoder.embedding_size=16", "decoder.hidden_size=16", "training.precision=float32"]
    source = mightnot.train("cpu/pretrained", toy_corpus, tmp_path / "run", steps=2, overrides=settings, progress=False)
    model = mightnot.load(mightnot.export(tmp_path / "run", tmp_path / "exported"))
    assert model.reconstruct(TEXTS) == source.reconstruct(TEXTS)


def test_generating_needs_only_the_base_install(exported):
    script = "import sys; sys.modules.update(dict.fromkeys(['torch', 'sklearn', 'scipy', 'onnx', 'safetensors']))"
    script += "; from mightnot.cli import main; main()"
    command = [sys.executable, "-c", script, "generate", "sample", "--model", exported, "--method", "beam", "--negated"]
    done = subprocess.run([*command, "--format", "text"], capture_output=True, text=True, check=True)
    assert done.stdout.splitlines() == mightnot.load(exported).sample(10, "beam", negated=True)
