"""Learning for one part over the encoder. The rest of the model stays as it is, and so does all that it reads."""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np
import torch
from torch import Tensor, nn

from mightnot.nn.batch import Batch
from mightnot.nn.counterpart_targets import CounterpartFeaturizer
from mightnot.nn.latents import Encoded
from mightnot.nn.vae import Inference
from mightnot.objectives.base import Objective
from mightnot.objectives.comparing import Counterparts
from mightnot.runtime.onnx import OnnxRuntime
from mightnot.schema.assets import Assets
from mightnot.schema.recipe import Recipe
from mightnot.schema.rows import Row
from mightnot.text.words import split_words
from mightnot.training.graphs import encoder_graph, parameters_of
from mightnot.training.learner import Learner
from mightnot.training.team import ALONE, Team


class PartLearner(Learner):
    def __init__(self, recipe: Recipe, assets: Assets, device: torch.device, team: Team = ALONE) -> None:
        super().__init__(recipe, assets, device, team)
        self._assets = assets

    @property
    def _part(self) -> nn.Module:
        return self.vae.get_submodule(str(self.recipe.training.only))

    def _freeze(self) -> None:
        self.vae.requires_grad_(False)
        self._part.requires_grad_(True)

    def _enter_training(self) -> None:
        self.vae.eval()
        self._part.train()

    @cached_property
    def _exported(self) -> OnnxRuntime:
        graph = encoder_graph(parameters_of(self.vae), self.recipe, self._assets.transformer)
        return OnnxRuntime({"encoder": graph}, self._assets)

    def infer(self, batch: Batch, gather: Callable[[Tensor, int], Tensor] | None = None) -> Inference:
        """On a CPU the int8 encoder reads: it is three times as fast, and gives the states that users will get."""
        if self.featurizer.device.type != "cpu":
            return self.vae.infer(batch)
        pieces = batch.pieces
        assert pieces
        read = self._exported.read(batch.texts, [split_words(text) for text in batch.texts]).piece_states
        states = torch.zeros(pieces.ids.numel(), read[0].states.shape[1])
        states[pieces.grid[pieces.real]] = torch.from_numpy(np.concatenate([one.states for one in read]))
        return Inference(Encoded(torch.empty(0), states[pieces.words], piece_states=states), {}, {})


class ComparerLearner(PartLearner):
    @cached_property
    def _counterparts(self) -> CounterpartFeaturizer:
        return CounterpartFeaturizer(self._assets, self.featurizer.device)

    def _objectives(self, assets: Assets) -> dict[str, Objective]:
        return {"comparer": Counterparts()}

    def batch(self, rows: Sequence[Row], step: int) -> Batch:
        return self._counterparts.of_rows(rows, np.random.default_rng([self.recipe.seed, step]), self.team.share)

    def dev_batch(self, rows: Sequence[Row]) -> Batch:
        return self._counterparts.of_rows(rows)
