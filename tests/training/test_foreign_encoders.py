"""Hugging Face encoders other than plain BERT, as tiny copies with random weights."""

import shutil

import numpy as np
import pytest
import tokenizers
import torch
import transformers

import mightnot
from mightnot.errors import RecipeError, UnsupportedError
from mightnot.nn.batch import pack_pieces
from mightnot.nn.foreign import FOREIGN, build_foreign, run_foreign
from mightnot.text.words import split_words
from mightnot.training.reference import ReferenceEncoder
from tests.conftest import toy_rows

CPU = torch.device("cpu")
TEXTS = ["the lamp is probably not cheap", "my kettle is new"]
SHAPE = {"hidden_size": 32, "num_hidden_layers": 3, "num_attention_heads": 2, "intermediate_size": 64}
SHAPES = {
    "roberta": SHAPE | {"max_position_embeddings": 514},
    "distilbert": {"dim": 32, "n_layers": 3, "n_heads": 2, "hidden_dim": 64},
    "albert": SHAPE | {"embedding_size": 8},
    "modernbert": SHAPE | {f"{name}_token_id": 1 for name in ("pad", "bos", "eos", "cls", "sep")},
    "gpt2": {"n_embd": 32, "n_layer": 1, "n_head": 2},
}


def tokenizer_of(kind):
    texts = [row.text for row in toy_rows()]
    if kind == "distilbert":
        pieces = tokenizers.BertWordPieceTokenizer()
        pieces.train_from_iterator(texts, show_progress=False)
        pieces.post_processor = tokenizers.processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
    else:
        pieces = tokenizers.ByteLevelBPETokenizer()
        pieces.train_from_iterator(texts, show_progress=False, special_tokens=["<s>", "<pad>", "</s>", "<unk>"])
        pieces.post_processor = tokenizers.processors.RobertaProcessing(("</s>", 2), ("<s>", 0))
    return tokenizers.Tokenizer.from_str(pieces.to_str())


def published(kind, folder, **changes):
    pieces = tokenizer_of(kind)
    torch.manual_seed(0)
    config = transformers.AutoConfig.for_model(kind, vocab_size=pieces.get_vocab_size(), **SHAPES[kind] | changes)
    transformers.AutoModel.from_config(config).save_pretrained(folder)
    transformers.PreTrainedTokenizerFast(tokenizer_object=pieces).save_pretrained(folder)
    return str(folder)


@pytest.fixture(scope="module", params=["roberta", "distilbert"])
def trained(request, edit_settings, toy_corpus, tmp_path_factory):
    """The run's folder, the model that training returned, and the published weights, whose folder is gone."""
    folder = tmp_path_factory.mktemp(request.param)
    source = published(request.param, folder / "source")
    settings = [*edit_settings, f"encoder.source='{source}'", "encoder.layers=2", "encoder.frozen_layers=1"]
    model = mightnot.train("default", toy_corpus, folder / "run", steps=60, overrides=settings, progress=False)
    weights = ReferenceEncoder(source, CPU).transformer.state_dict()
    shutil.rmtree(source)
    return folder / "run", model, weights


def test_it_learns_and_loads_without_its_source(trained):
    folder, model, _ = trained
    loaded = mightnot.load(folder)
    assert [one.negated for one in loaded.analyze([f"{text} ." for text in TEXTS])] == [True, False]
    np.testing.assert_array_equal(loaded.encode(TEXTS).content, model.encode(TEXTS).content)


def test_the_lowest_layers_are_kept_and_the_frozen_ones_stay_as_published(trained):
    _, model, weights = trained
    ours = model._reader.runtime.vae.encoder.transformer.state_dict()
    assert {name for name in weights if ".layer.2." not in name} == ours.keys()
    moved = [name for name in ours if not torch.equal(ours[name], weights[name])]
    assert moved and all(".layer.1." in name for name in moved)


def test_export_and_a_rewriter_refuse(trained, lesson_corpus, tmp_path):
    with pytest.raises(UnsupportedError, match="export needs a plain BERT"):
        mightnot.export(trained[0], tmp_path / "exported")
    with pytest.raises(UnsupportedError, match="rewriter, needs a plain BERT"):
        mightnot.train("rewriter", lesson_corpus, tmp_path / "run", overrides=[f"training.start_from='{trained[0]}'"])


@pytest.mark.parametrize("kind", ["roberta", "distilbert", "albert", "modernbert"])
def test_each_sentence_gets_the_pieces_and_states_that_the_library_gives_it_alone(kind, tmp_path):
    reference = ReferenceEncoder(published(kind, tmp_path), CPU)
    ours = build_foreign(reference.shape)
    ours.load_state_dict(reference.transformer.state_dict())
    pieces = pack_pieces([reference.tokenizer.pieces(split_words(text)) for text in TEXTS], CPU)
    for text, states in zip(TEXTS, run_foreign(ours.train(), pieces)[pieces.grid], strict=True):
        ids = transformers.AutoTokenizer.from_pretrained(tmp_path)(f" {text}", return_tensors="pt").input_ids
        torch.testing.assert_close(states[: ids.shape[1]], reference.transformer(ids).last_hidden_state[0])
    assert run_foreign(build_foreign(reference.shape | {"num_hidden_layers": 1}), pieces).isfinite().all()


def test_a_compounds_parts_start_at_their_own_pieces(tmp_path):
    tokenizer = ReferenceEncoder(published("roberta", tmp_path), CPU).tokenizer
    pieces = tokenizer.pieces(split_words("not-a-lamp"))
    tokens = [tokenizer._tokenizer.id_to_token(pieces.ids[place]) for place in pieces.unit_starts]
    assert tokens[:4] == ["Ġnot", "-", "a", "-"] and tokens[4].startswith("l")


def test_a_stored_configuration_cannot_choose_code(tmp_path):
    shape = ReferenceEncoder(published("roberta", tmp_path), CPU).shape
    shape[FOREIGN] |= {
        "attn_implementation": "named",
        "_attn_implementation": "named",
        "auto_map": {"AutoModel": "a.B"},
    }
    config = build_foreign(shape).config
    assert config._attn_implementation in ("sdpa", "eager") and not hasattr(config, "auto_map")


@pytest.mark.parametrize(
    ("kind", "changes", "message"),
    [("gpt2", {}, "gpt2 model is no text encoder"), ("roberta", {"max_position_embeddings": 512}, "fewer than 512")],
)
def test_a_source_that_cannot_serve_is_refused(kind, changes, message, tmp_path):
    with pytest.raises(RecipeError, match=message):
        ReferenceEncoder(published(kind, tmp_path, **changes), CPU)
