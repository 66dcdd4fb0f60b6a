"""The recipe options that go past the paper."""

import numpy as np
import pytest
import torch

import mightnot
from mightnot.corpus.store import load_corpus
from mightnot.errors import RecipeError
from mightnot.objectives.base import Forward
from mightnot.schema.rows import Row
from mightnot.training.flipping import Flipper
from mightnot.training.learner import Learner
from mightnot.training.recipe_files import load_recipe
from mightnot.training.setup import make_assets


def row(text, negated, group=None):
    return Row(text, text, {"negated": negated, "uncertain": None}, "toy", True, group=group)


def test_the_flipper_pairs_a_row_with_its_flip_and_leaves_groups_and_unlabelled_rows_alone():
    flipper = Flipper(load_recipe("smoke", ["training.flipped_share=1", 'factors=[{name="a", field="negated"}]']))
    rows = [row("the lamp is not new .", True), row("it is red .", False, "g"), row("it is old .", None)]
    first, flip, *rest = flipper.with_flips(rows, np.random.default_rng(0))
    assert (first.text, flip.text, flip.labels["negated"]) == ("the lamp is not new .", "the lamp is new .", False)
    assert first.group == flip.group is not None
    assert rest == rows[1:]


def test_flipping_needs_a_factor_that_the_shipped_model_knows():
    with pytest.raises(RecipeError, match="can flip only negated and uncertain"):
        Flipper(load_recipe("smoke", ["training.flipped_share=1", 'factors=[{name="a", field="tense"}]']))


@pytest.mark.parametrize("swap", [0, 1])
def test_swapping_decodes_a_sentence_from_its_partners_content(swap):
    rows = [row("it is new", False, "g"), row("it is not new", True, "g"), row("so it goes", False)]
    recipe = load_recipe("smoke", [f"decoder.swap={swap}"])
    learner = Learner(recipe, make_assets(recipe, rows), torch.device("cpu"))
    batch, given = learner.batch(rows, 0), []
    learner.vae.decoder.loss = lambda _, z: given.append(z) or z.sum()
    inference = learner.vae.infer(batch)
    learner.vae.reconstruction_loss(batch, inference)
    assert torch.equal(given[0][:, :1], inference.z["negation"])
    assert torch.equal(given[0][:, 2:], inference.z["content"][[1, 0, 2] if swap else [0, 1, 2]])


def test_the_length_adversary_learns_to_read_a_length_that_content_holds(toy_corpus):
    rows = load_corpus(toy_corpus).splits["train"]
    recipe = load_recipe("smoke", ["objectives.length.weight=1", "objectives.length.updates=100"])
    learner = Learner(recipe, make_assets(recipe, rows), torch.device("cpu"))
    batch = learner.batch(rows, 0)
    forward = Forward(learner.vae, batch, learner.vae.infer(batch), 0.5)
    forward.inference.z["content"] = batch.lengths[:, None].repeat(1, 62)
    assert learner._update_critic("length", forward) < 0.05
    assert learner.objectives["length"].terms(forward)["length/spread"].value.item() == pytest.approx(1, abs=0.1)


def test_a_model_with_discrete_factors_gives_hard_latents_and_detects(toy_corpus, tmp_path):
    model = mightnot.train("smoke", toy_corpus, tmp_path, overrides=["latents.discrete=true"], progress=False)
    texts = ["the lamp is not new .", "the lamp is new ."]
    assert model.encode(texts).negation.tolist() == [[1], [-1]]
    assert [result.negated for result in model.analyze(texts)] == [True, False]


def test_a_discrete_latent_must_be_as_wide_as_its_classes():
    with pytest.raises(RecipeError, match="tense needs size = 3"):
        load_recipe("smoke", ["latents.discrete=true", 'factors=[{name="tense", field="t", classes=[1, 2, 3]}]'])


def test_a_pretrained_encoder_serves_the_lstm_decoder(toy_corpus, tiny_bert, tmp_path):
    overrides = ["encoder.kind='pretrained'", f"encoder.source='{tiny_bert}'", "encoder.learning_rate=5e-3"]
    model = mightnot.train("smoke", toy_corpus, tmp_path, overrides=overrides, progress=False)
    assert "not" in model.rewrite("the lamp is new .", negated=True).rewrite.split()
