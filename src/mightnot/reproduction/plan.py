"""Which models a reproduction has, and where each is kept."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from mightnot.errors import InputError
from mightnot.evaluation.run import RESULTS_FILE
from mightnot.report.published import RECIPES
from mightnot.schema.recipe import Recipe
from mightnot.training.recipe_files import load_recipe, shipped_recipes

CORPORA = ("sfu-amazon", "sfu-yelp")
# The cpu/ recipes stop by the clock, which would give the cheaper objectives more steps.
CPU_STEPS = 1500
FAMILY_BUDGETS = {"cpu": [f"training.steps={CPU_STEPS}"], "cpu-paper": [f"training.steps={CPU_STEPS}"], "paper": []}
_FOLDER_NAME = re.compile(r"(.+)-seed(\d+)")


@dataclass(frozen=True)
class Scoring:
    """The options of `evaluate` that every model shares."""

    split: str
    quick: bool
    perplexity: bool
    examples: bool


@dataclass(frozen=True)
class Job:
    """One model to train and score. `recipe` is None for a folder that no shipped recipe is named after."""

    folder: Path
    recipe: Recipe | None
    data: Path
    scoring: Scoring

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def model(self) -> Path:
        return self.folder / "model"

    @property
    def results(self) -> Path:
        return self.folder / RESULTS_FILE


class Plan:
    def __init__(
        self, out: Path, data: Path, family: str, steps: int | None, overrides: Sequence[str], scoring: Scoring
    ) -> None:
        if family not in FAMILY_BUDGETS:
            raise InputError(f"there are no {family!r} recipes; use {' or '.join(FAMILY_BUDGETS)}")
        if any(override.partition("=")[0].strip() == "seed" for override in overrides):
            raise InputError("each model gets its own seed; leave out --set seed, and use --seeds")
        self._out, self._data, self._family, self._scoring = out, data, family, scoring
        self._overrides = [*FAMILY_BUDGETS[family], *overrides, *([] if steps is None else [f"training.steps={steps}"])]
        self._known = [name.partition("/")[2] for name in shipped_recipes() if name.startswith(f"{family}/")]
        self.training = self._recipe(RECIPES[0], 0).training
        if self.training.minutes:
            raise InputError("a budget in minutes gives the models unequal steps; use --steps")

    def asked(self, objectives: Sequence[str], seeds: int) -> list[Job]:
        """Seed by seed, so that a run that is stopped early has whole tables."""
        for objective in objectives:
            if objective not in self._known:
                raise InputError(f"there is no recipe {self._family}/{objective}; use {', '.join(self._known)}")
        return [self._job(objective, seed) for seed in range(seeds) for objective in dict.fromkeys(objectives)]

    def found(self) -> list[Job]:
        """Every model that the folder holds, whichever command made it."""
        names = (_FOLDER_NAME.fullmatch(path.name) for path in sorted(self._out.glob("*/")))
        return [self._job(name[1], int(name[2])) for name in names if name]

    def _job(self, objective: str, seed: int) -> Job:
        recipe = self._recipe(objective, seed) if objective in self._known else None
        return Job(self._out / f"{objective}-seed{seed}", recipe, self._data, self._scoring)

    def _recipe(self, objective: str, seed: int) -> Recipe:
        return load_recipe(f"{self._family}/{objective}", [*self._overrides, f"seed={seed}"])
