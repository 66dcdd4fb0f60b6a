"""Learning for the rewriter alone."""

from collections.abc import Sequence

import numpy as np
import torch

from mightnot.nn.batch import Batch
from mightnot.nn.lesson_targets import LessonFeaturizer
from mightnot.objectives.anchor import RehearsedBatch, RewriterAnchor
from mightnot.objectives.base import Objective
from mightnot.objectives.rewriting import Lessons
from mightnot.schema.assets import Assets
from mightnot.schema.recipe import Recipe
from mightnot.schema.rows import Row
from mightnot.training.part_learner import PartLearner
from mightnot.training.rehearsal import MoveRehearsal
from mightnot.training.slips import with_slips
from mightnot.training.team import ALONE, Team


class RewriterLearner(PartLearner):
    def __init__(self, recipe: Recipe, assets: Assets, device: torch.device, team: Team = ALONE) -> None:
        super().__init__(recipe, assets, device, team)
        self._lessons = LessonFeaturizer([factor.name for factor in recipe.factors], assets, device)
        self._moves = MoveRehearsal() if recipe.objectives.anchor.weight else None

    def _objectives(self, assets: Assets) -> dict[str, Objective]:
        if not (weight := self.recipe.objectives.anchor.weight):
            return {"rewriter": Lessons()}
        start = self.starting_model(assets)
        assert start.rewriter
        anchor = RewriterAnchor(weight, start.rewriter, self.infer)
        return {"rewriter": Lessons(), "anchor": anchor}

    def batch(self, rows: Sequence[Row], step: int) -> Batch:
        rng, share = np.random.default_rng([self.recipe.seed, step]), self.team.share
        if not self._moves:
            return self._lessons.of_rows(rows, rng, share)
        own = self._lessons.of_rows([with_slips(row, rng) for row in rows], rng, share)
        rehearsed = self._lessons.of_rows(self._moves.rows(len(rows), rng), rng, share)
        return RehearsedBatch(**vars(own), rehearsed=rehearsed)

    def dev_batch(self, rows: Sequence[Row]) -> Batch:
        return self._lessons.of_rows(rows)
