"""Learning for the rewriter alone. The rest of the model stays as it is, and so does all that it reads."""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np
import torch
from torch import Tensor

from mightnot.nn.batch import Batch
from mightnot.nn.latents import Encoded
from mightnot.nn.lesson_targets import LessonFeaturizer
from mightnot.nn.vae import Inference
from mightnot.objectives.base import Objective
from mightnot.objectives.rewriting import Lessons
from mightnot.runtime.onnx import OnnxRuntime
from mightnot.schema.assets import Assets
from mightnot.schema.recipe import Recipe
from mightnot.schema.rows import Row
from mightnot.text.words import split_words
from mightnot.training.graphs import write_graphs
from mightnot.training.learner import Learner
from mightnot.training.team import ALONE, Team


class RewriterLearner(Learner):
    def __init__(self, recipe: Recipe, assets: Assets, device: torch.device, team: Team = ALONE) -> None:
        super().__init__(recipe, assets, device, team)
        self._assets = assets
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

    @cached_property
    def _exported(self) -> OnnxRuntime:
        return OnnxRuntime(write_graphs(self.vae, self.recipe, self._assets), self._assets)

    def infer(self, batch: Batch, gather: Callable[[Tensor, int], Tensor] | None = None) -> Inference:
        """On a CPU the int8 encoder reads: it is three times as fast, and gives the states that users will get."""
        if self.featurizer.device.type != "cpu":
            return self.vae.infer(batch)
        reading = self._exported.read(batch.texts, [split_words(text) for text in batch.texts])
        return Inference(Encoded(torch.empty(0), torch.from_numpy(np.concatenate(reading.word_states))), {}, {})

    def batch(self, rows: Sequence[Row], step: int) -> Batch:
        return self._lessons.of_rows(rows, np.random.default_rng([self.recipe.seed, step]), self.team.share)

    def dev_batch(self, rows: Sequence[Row]) -> Batch:
        return self._lessons.of_rows(rows)
