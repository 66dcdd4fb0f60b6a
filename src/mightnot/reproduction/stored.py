"""What an earlier command left of a job, and whether it was made with the settings now asked for."""

import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from mightnot.errors import InputError
from mightnot.evaluation.run import FORMAT_VERSION as RESULTS_FORMAT
from mightnot.evaluation.settings import settings_record
from mightnot.files import damaged, read_versioned_json
from mightnot.report.runs import dig
from mightnot.reproduction.plan import Job
from mightnot.schema.differences import differences
from mightnot.schema.recipe import Recipe, TrainingConfig
from mightnot.storage.folder import FORMAT_VERSION as MODEL_FORMAT
from mightnot.storage.folder import MANIFEST
from mightnot.training.checkpoint import CHECKPOINT
from mightnot.training.earlier_runs import has_earlier_dropout
from mightnot.training.recipe_files import BUDGETS


def is_trained(job: Job) -> bool:
    """The trainer publishes its best weights as it goes, and removes its checkpoint last of all."""
    return (job.model / MANIFEST).exists() and not (job.model / CHECKPOINT).exists()


def require_same_training(job: Job, hashes: Mapping[str, str], budget: TrainingConfig) -> None:
    """A model of an unknown recipe needs only the corpus of the others and, unless a grid varied it, their budget."""
    stored = (
        (job.results, RESULTS_FORMAT, ("corpus", "hashes")),
        (job.model / MANIFEST, MODEL_FORMAT, ("training", "data")),
    )
    for path, newest, hashes_at in stored:
        if not path.exists():
            continue
        record = read_versioned_json(path, newest)
        recipe = _recipe(record, path)
        if difference := "another corpus" if dig(record, *hashes_at) != hashes else _other_recipe(job, recipe, budget):
            raise InputError(
                f"{job.folder} was trained with {difference}; "
                "repeat the options that made it, move it away, or choose another --out"
            )


def other_scoring(job: Job) -> str | None:
    """How the job's results, if it has any, differ from those asked for."""
    if not job.results.exists():
        return None
    results, scoring = read_versioned_json(job.results, RESULTS_FORMAT), job.scoring
    found = {"split": results.get("split"), **(results.get("settings") or {})}
    wanted = {"split": scoring.split, **settings_record(scoring.quick, scoring.perplexity, scoring.examples)}
    return _first_difference(found, wanted)


def is_scored(job: Job) -> bool:
    return job.results.exists() and not other_scoring(job)


def _recipe(record: Mapping[str, Any], path: Path) -> Recipe:
    """Through the schema, so that a key that a later release adds counts as its default."""
    try:
        return Recipe.model_validate(record.get("recipe"))
    except ValidationError:
        raise damaged(path, "its recipe cannot be read") from None


def _other_recipe(job: Job, stored: Recipe, budget: TrainingConfig) -> str | None:
    if not job.recipe:
        budgets = (side.model_dump(include=set(BUDGETS)) for side in (stored.training, budget))
        return None if job.has_own_budget else _first_difference(*budgets)
    if has_earlier_dropout(stored, job.recipe):
        warnings.warn(f"{job.folder} keeps the whole-word dropout that an earlier mightnot gave it", stacklevel=1)
        return None
    return _first_difference(stored.model_dump(mode="json"), job.recipe.model_dump(mode="json"))


def _first_difference(found: Mapping[str, Any], wanted: Mapping[str, Any]) -> str | None:
    return next((f"{key}={one}, not {other}" for key, (one, other) in differences(found, wanted).items()), None)
