"""Our objectives in the registry, and those that a recipe turns on."""

from collections.abc import Callable
from dataclasses import dataclass

import torch

from mightnot.nn.parts import Context
from mightnot.nn.vae import Vae
from mightnot.objectives.adversarial import Adversarial
from mightnot.objectives.anchor import Anchor
from mightnot.objectives.base import Objective
from mightnot.objectives.club import MutualInformation
from mightnot.objectives.content import Invariance, Similarity
from mightnot.objectives.elbo import Elbo
from mightnot.objectives.length import LengthAdversary
from mightnot.objectives.supervision import CueTagging, Informativeness
from mightnot.objectives.words import Screening, WordLabelling
from mightnot.registry import objectives
from mightnot.schema.recipe import (
    AdvConfig,
    ElboConfig,
    InvarianceConfig,
    LengthConfig,
    MinConfig,
    PretrainedConfig,
    SimilarityConfig,
    Weighted,
)
from mightnot.storage.folder import open_folder
from mightnot.training.reference import ReferenceEncoder

# Terms are summed in this order, and rounding depends on it. Outside objectives come last.
ORDER = ("elbo", "inf", "adv", "min", "length", "anchor", "cues", "words", "screen", "invariance", "similarity")


@dataclass(frozen=True, kw_only=True)
class RunContext(Context):
    """`starting_model` builds a copy of the network with the weights of `training.start_from`."""

    device: torch.device
    mixed: bool
    starting_model: Callable[[], Vae]


def build_objectives(context: RunContext) -> dict[str, Objective]:
    recipe = context.recipe
    built = {
        name: objectives.build(name, section, context)
        for name, section in recipe.objectives
        if name == "elbo" or section.weight
    }
    if recipe.words.labels:
        built["words"] = WordLabelling(recipe.words)
    if recipe.screen.threshold:
        built["screen"] = Screening(recipe.screen)
    return {name: built[name] for name in (*ORDER, *sorted(built)) if name in built}


objectives.register("elbo", ElboConfig)(lambda config, _: Elbo(config))
objectives.register("inf")(lambda config, _: Informativeness(config.weight))
objectives.register("adv", AdvConfig)(lambda _, context: Adversarial(context.recipe))
objectives.register("min", MinConfig)(lambda _, context: MutualInformation(context.recipe))
objectives.register("cues")(lambda config, _: CueTagging(config.weight))
objectives.register("invariance", InvarianceConfig)(lambda config, _: Invariance(config.weight))


@objectives.register("length", LengthConfig)
def _length(config: LengthConfig, context: RunContext) -> LengthAdversary:
    return LengthAdversary(config, context.recipe.latents.content_size)


@objectives.register("anchor")
def _anchor(config: Weighted, context: RunContext) -> Anchor:
    learned = open_folder(context.recipe.training.start_from).manifest.recipe.words.labels
    return Anchor(config.weight, context.starting_model(), learned)


@objectives.register("similarity", SimilarityConfig)
def _similarity(config: SimilarityConfig, context: RunContext) -> Similarity:
    recipe = context.recipe
    assert isinstance(recipe.encoder, PretrainedConfig)
    reference = ReferenceEncoder(recipe.encoder.source, context.device, context.mixed)
    return Similarity(config, reference.embed, reference.size, recipe.latents.content_size)
