"""Training a model from a recipe, and exporting it."""

from collections.abc import Sequence
from pathlib import Path

from mightnot.corpus.store import load_corpus
from mightnot.errors import InputError, needs_extra
from mightnot.model import Model
from mightnot.schema.recipe import Recipe
from mightnot.training.recipe_files import load_recipe

__all__ = ["export", "train"]


def train(
    recipe: str | Path | Recipe,
    data: str | Path,
    out: str | Path,
    *,
    minutes: float | None = None,
    steps: int | None = None,
    epochs: float | None = None,
    overrides: Sequence[str] = (),
    device: str | None = None,
    threads: int | None = None,
    overwrite: bool = False,
    progress: bool = True,
) -> Model:
    """Train on the corpus folder `data`, or resume the unfinished run in `out`, and return the best dev model.

    A budget given here replaces the recipe's. Each override is `key.path=value`.
    """
    budgets = {"minutes": minutes, "steps": steps, "epochs": epochs}
    budget = [f"training.{name}={value}" for name, value in budgets.items() if value is not None]
    if len(budget) > 1:
        raise InputError("a run has one budget; give only one of minutes, steps and epochs")
    settings = load_recipe(recipe, [*overrides, *budget])
    with needs_extra("train", "training"):
        from mightnot.training.start import start_run
    return start_run(settings, load_corpus(data), Path(out), device, threads, overwrite, progress)


def export(model: str | Path, out: str | Path, *, overwrite: bool = False) -> Path:
    """Write a model as an int8 model folder that runs on ONNX Runtime, without PyTorch."""
    with needs_extra("train", "exporting"):
        from mightnot.training.exporter import export_folder
    export_folder(model, Path(out), overwrite)
    return Path(out)
