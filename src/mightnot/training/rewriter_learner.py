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
from mightnot.objectives.anchor import RehearsedBatch, RewriterAnchor
from mightnot.objectives.base import Objective
from mightnot.objectives.rewriting import Lessons
from mightnot.runtime.onnx import OnnxRuntime
from mightnot.schema.assets import Assets
from mightnot.schema.recipe import Recipe
from mightnot.schema.rows import Row
from mightnot.text.words import split_words
from mightnot.training.graphs import write_graphs
from mightnot.training.learner import Learner
from mightnot.training.rehearsal import MoveRehearsal
from mightnot.training.slips import with_slips
from mightnot.training.team import ALONE, Team


class RewriterLearner(Learner):
    def __init__(self, recipe: Recipe, assets: Assets, device: torch.device, team: Team = ALONE) -> None:
        super().__init__(recipe, assets, device, team)
        self._assets = assets
        self._lessons = LessonFeaturizer([factor.name for factor in recipe.factors], assets, device)
        self._moves = MoveRehearsal() if recipe.objectives.anchor.weight else None

    def _objectives(self, assets: Assets) -> dict[str, Objective]:
        if not (weight := self.recipe.objectives.anchor.weight):
            return {"rewriter": Lessons()}
        start = self.starting_model(assets)
        assert start.rewriter
        anchor = RewriterAnchor(weight, start.rewriter, self.infer)
        return {"rewriter": Lessons(), "anchor": anchor}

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
        rng, share = np.random.default_rng([self.recipe.seed, step]), self.team.share
        if not self._moves:
            return self._lessons.of_rows(rows, rng, share)
        own = self._lessons.of_rows([with_slips(row, rng) for row in rows], rng, share)
        rehearsed = self._lessons.of_rows(self._moves.rows(len(rows), rng), rng, share)
        return RehearsedBatch(**vars(own), rehearsed=rehearsed)

    def dev_batch(self, rows: Sequence[Row]) -> Batch:
        return self._lessons.of_rows(rows)
