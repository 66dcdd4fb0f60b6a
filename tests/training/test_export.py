import subprocess
import sys

import numpy as np
import pytest

import mightnot
from mightnot.corpus.store import load_corpus
from mightnot.errors import InputError


@pytest.fixture(scope="module")
def texts(toy_corpus):
    return [row.text for row in load_corpus(toy_corpus).splits["test"]]


@pytest.mark.parametrize("device", [None, "cpu"], ids=["onnxruntime", "pytorch"])
def test_the_exported_model_agrees_with_its_source(edit_model, exported_model, texts, device):
    source, exported = mightnot.load(edit_model), mightnot.load(exported_model, device=device)
    for name, expected in source.encode(texts).items():
        assert np.linalg.norm(exported.encode(texts)[name] - expected) < 0.03 * np.linalg.norm(expected)
    assert [one.cues for one in exported.analyze(texts)] == [one.cues for one in source.analyze(texts)]
    assert exported.rewrite(texts, True, False) == source.rewrite(texts, True, False)


def test_a_result_does_not_depend_on_its_batch(exported_model, texts):
    model = mightnot.load(exported_model)
    alone = np.stack([model.encode(text).content for text in texts])
    np.testing.assert_allclose(model.encode(texts).content, alone, atol=1e-5)


def test_an_exported_model_needs_no_pytorch(exported_model):
    script = "import mightnot, sys; print(mightnot.load(sys.argv[1]).rewrite('my kettle is new .', True).rewrite)"
    script += "; assert not {'torch', 'sklearn', 'onnx', 'spacy'} & set(sys.modules)"
    done = subprocess.run([sys.executable, "-c", script, exported_model], capture_output=True, text=True, check=True)
    assert done.stdout == "my kettle is not new .\n"


def test_training_can_start_from_an_exported_model(exported_model, edit_settings, toy_corpus, tmp_path):
    overrides = [*edit_settings, f"training.start_from='{exported_model}'"]
    model = mightnot.train("default", toy_corpus, tmp_path, steps=1, overrides=overrides, progress=False)
    assert model.rewrite("my kettle is not new .", negated=False).rewrite == "my kettle is new ."


def test_export_refuses_what_it_cannot_do(edit_model, exported_model):
    with pytest.raises(InputError, match="already holds a model"):
        mightnot.export(edit_model, exported_model)
    with pytest.raises(InputError, match="would replace the model itself"):
        mightnot.export(edit_model, edit_model, overwrite=True)
