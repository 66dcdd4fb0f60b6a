from dataclasses import replace

import pytest
import torch

from mightnot.corpus.store import load_corpus
from mightnot.errors import RecipeError
from mightnot.training.erasure import erase_flips
from mightnot.training.learner import Learner
from mightnot.training.recipe_files import load_recipe
from mightnot.training.setup import make_assets


def test_erasing_draws_pairs_together_and_leaves_the_factors_alone(toy_corpus, edit_settings):
    plain = [row for row in load_corpus(toy_corpus).splits["train"] if " is not " in row.text]
    rows = [
        replace(row, text=text, group=row.id, spans=())
        for row in plain
        for text in (row.text, row.text.replace("not ", ""))
    ]
    recipe = load_recipe("default", [*edit_settings, "objectives.invariance.erased=2", "training.precision=float32"])
    learner = Learner(recipe, make_assets(recipe, rows), torch.device("cpu"))
    batch = learner.featurizer.of_rows(rows)
    before = learner.vae.eval().infer(batch).z
    erase_flips(learner, rows)
    after = learner.vae.infer(batch).z
    shifts = [(z["content"][::2] - z["content"][1::2]).mean(0).norm() for z in (before, after)]
    assert shifts[1] < 0.2 * shifts[0]
    assert torch.equal(after["negation"], before["negation"])
    torch.testing.assert_close(after["content"].mean(0), before["content"].mean(0), atol=1e-4, rtol=0)


@pytest.mark.parametrize(("recipe", "erased"), [("smoke", 2), ("default", 62)])
def test_erasing_needs_an_edit_decoder_and_some_content_left(recipe, erased):
    with pytest.raises(RecipeError, match=r"invariance\.erased"):
        load_recipe(recipe, [f"objectives.invariance.erased={erased}"])
