"""Resuming a run that an earlier release began."""

import warnings
from pathlib import Path

from torch import Tensor

from mightnot.schema.assets import Assets
from mightnot.schema.differences import differences
from mightnot.schema.recipe import Recipe
from mightnot.storage.folder import SHIPPED, open_folder
from mightnot.training.checkpoint import CHECKPOINT, stored_recipe

# The decoder's tags in the model that was shipped with format 1, in their order there.
_FORMAT_1_TAGS = """
    KEEP, BEFORE:i think, MODAL:might, NOT, ADVERB:probably, AFTER:probably, DROP_NOT, MODAL_HAVE:might,
    BEFORE:perhaps, DELETE, DO_NOT:did, DO_NOT:do, SWAP, DO_NOT:does, BEFORE:probably, BEFORE:not, DROP_FRAME,
    BEFORE:maybe, DROP_MODAL:s, DROP_FRAME:that, REPLACE:a, DROP_MODAL:past, DROP_VERB:s, FORM:base,
    DROP_MODAL:present, BEFORE:probably a, BEFORE:perhaps a, BEFORE:no, REPLACE:probably, BEFORE:not a,
    DROP_VERB:present, AFTER:perhaps, DROP_VERB:past, REPLACE:while, AFTER:no, AFTER:not, REPLACE:yes,
    DROP_MODAL:past_plural, REPLACE:known, FORM:past, BEFORE:probable, BEFORE:possible, FORM:s,
    BEFORE:probably the, BEFORE:perhaps the, BEFORE:not the, REPLACE:each, REPLACE:a lot of, FORM:plural,
    DROP_VERB:past_plural, REPLACE:no
"""
FORMAT_1_TAGS = [tag.strip() for tag in _FORMAT_1_TAGS.split(",")]
_WORD_DROPOUT = {f"{part}.word_dropout": (0.5, 0.0) for part in ("encoder", "decoder")}
_EMBEDDING_DROPOUT = {f"{part}.embedding_dropout": (0.0, 0.5) for part in ("encoder", "decoder")}


def has_earlier_dropout(stored: Recipe, recipe: Recipe) -> bool:
    """Whether `stored` is `recipe` from when the paper/ recipes dropped whole words."""
    changes = differences(stored.model_dump(), recipe.model_dump()).items()
    return _EMBEDDING_DROPOUT.items() < changes <= (_WORD_DROPOUT | _EMBEDDING_DROPOUT).items()


def as_begun(recipe: Recipe, folder: Path, overwrite: bool) -> Recipe:
    """Shipped recipes, and so those that extend them, change between releases. An earlier one's run must resume."""
    if overwrite or not (folder / CHECKPOINT).exists():
        return recipe
    begun, earlier_format = stored_recipe(folder / CHECKPOINT)
    if begun["name"] != recipe.name or (stored := Recipe.model_validate(begun)) == recipe:
        return recipe
    if not (earlier_format or has_earlier_dropout(stored, recipe)):
        return recipe
    warnings.warn(f"an earlier mightnot began the run in {folder}; it goes on with the settings it had", stacklevel=2)
    return stored


def with_current_tags(tensors: dict[str, Tensor], folder: Path, assets: Assets) -> dict[str, Tensor]:
    """A run that began from the shipped model goes on with today's, which has the same tags in another order."""
    if not (tensors and (folder / CHECKPOINT).exists()):
        return tensors
    begun, earlier_format = stored_recipe(folder / CHECKPOINT)
    start = earlier_format and begun["training"].get("start_from")
    if not start or open_folder(start).path != SHIPPED.absolute():
        return tensors
    width = len(tensors["vae/decoder.output.bias"])
    order = [*map(FORMAT_1_TAGS.index, assets.tags), *range(len(assets.tags), width)]
    # The optimiser's slots have no names, and no other weight has so many rows.
    return {name: tensor[order] if tensor.shape[:1] == (width,) else tensor for name, tensor in tensors.items()}
