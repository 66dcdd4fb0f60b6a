"""Learning for the rewriter alone. The rest of the model stays as it is, and so does all that it reads."""

from collections.abc import Sequence

import numpy as np
import torch

from mightnot.nn.batch import Batch
from mightnot.nn.lesson_targets import LessonFeaturizer
from mightnot.objectives.base import Objective
from mightnot.objectives.rewriting import Lessons
from mightnot.schema.assets import Assets
from mightnot.schema.recipe import Recipe
from mightnot.schema.rows import Row
from mightnot.training.learner import Learner
from mightnot.training.team import ALONE, Team


class RewriterLearner(Learner):
    def __init__(self, recipe: Recipe, assets: Assets, device: torch.device, team: Team = ALONE) -> None:
        super().__init__(recipe, assets, device, team)
        self._lessons = LessonFeaturizer([factor.name for factor in recipe.factors], assets, device)

    def _objectives(self, assets: Assets) -> dict[str, Objective]:
        return {"rewriter": Lessons()}

    def _freeze(self) -> None:
        assert self.vae.rewriter
        self.vae.requires_grad_(False)
        self.vae.rewriter.requires_grad_(True)

    def _enter_training(self) -> None:
        assert self.vae.rewriter
        self.vae.eval()
        self.vae.rewriter.train()

    def batch(self, rows: Sequence[Row], step: int) -> Batch:
        return self._lessons.of_rows(rows, np.random.default_rng([self.recipe.seed, step]), self.team.share)

    def dev_batch(self, rows: Sequence[Row]) -> Batch:
        return self._lessons.of_rows(rows)
