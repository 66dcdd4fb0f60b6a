"""Which models a reproduction has, and where each is kept."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path

from mightnot.errors import InputError
from mightnot.evaluation.run import RESULTS_FILE
from mightnot.reproduction.grid import combinations, folder_name, key_of
from mightnot.schema.recipe import Recipe
from mightnot.training.recipe_files import BUDGETS, load_recipe, shipped_recipes

CORPORA = ("sfu-amazon", "sfu-yelp")
FAMILIES = ("cpu", "cpu-paper", "paper")
# For recipes that stop by the clock, which would give the cheaper objectives more steps.
CPU_STEPS = 1500
_FOLDER_NAME = re.compile(r"(.+)-seed(\d+)")
_BUDGET_KEYS = [f"training.{budget}" for budget in BUDGETS]


@dataclass(frozen=True)
class Scoring:
    """The options of `evaluate` that every model shares."""

    split: str
    quick: bool
    perplexity: bool
    examples: bool


@dataclass(frozen=True)
class Job:
    """One model to train and score. `recipe` is None for a folder that is named after no recipe at hand."""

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

    @property
    def has_own_budget(self) -> bool:
        """Whether a grid gave it one."""
        return any(f",{key}=" in self.name for key in _BUDGET_KEYS)


def budget_of(recipe: Recipe) -> str:
    return f"{recipe.training.steps:,} steps" if recipe.training.steps else f"{recipe.training.epochs:g} epochs"


class Plan:
    """Each of `sources` is a name within the family, a shipped recipe or a file, and is crossed with the grid."""

    def __init__(
        self,
        out: Path,
        data: Path,
        family: str,
        sources: Sequence[str | Path],
        overrides: Sequence[str],
        grid: Sequence[str],
        scoring: Scoring,
    ) -> None:
        _check_settings(family, sources, overrides, grid)
        self._out, self._data, self._overrides, self._scoring = out, data, overrides, scoring
        self._family = {name.partition("/")[2]: name for name in shipped_recipes() if name.startswith(f"{family}/")}
        self._asked: dict[str, Recipe] = {}
        named = [self._named(str(source), family) for source in sources]
        for (name, source), settings in product(named, combinations(grid)):
            self._add(folder_name(name, settings), self._load(source, settings))
        self.training = self._load(named[0][1]).training
        budgets = dict.fromkeys(budget_of(job.recipe) for job in self.asked(1) if job.recipe and not job.has_own_budget)
        if len(budgets) > 1:
            raise InputError(f"the recipes have unequal budgets, {' and '.join(budgets)}; give them one with --steps")

    def asked(self, seeds: int) -> list[Job]:
        """Seed by seed, so that a run that is stopped early has whole tables."""
        return [self._job(name, seed) for seed in range(seeds) for name in self._asked]

    def found(self) -> list[Job]:
        """Every model that the folder holds, whichever command made it."""
        names = (_FOLDER_NAME.fullmatch(path.name) for path in sorted(self._out.glob("*/")))
        return [self._job(name[1], int(name[2])) for name in names if name]

    def _named(self, source: str, family: str) -> tuple[str, str]:
        """The start of its folders' names, and what to load. The family's names are kept for the family."""
        if (name := source.removeprefix(f"{family}/")) in self._family:
            return name, self._family[name]
        if source in shipped_recipes():
            return source.replace("/", "-"), source
        if not (path := Path(source)).is_file():
            raise InputError(
                f"there is no recipe {family}/{source}, and no such file; name a TOML file or {', '.join(self._family)}"
            )
        return f"own-{path.stem}" if path.stem.lower() in self._family else path.stem, source

    def _load(self, source: str, settings: Sequence[str] = ()) -> Recipe:
        recipe = load_recipe(source, [*self._overrides, *settings, "seed=0"])
        training = recipe.training.model_copy(update={"minutes": None, "steps": CPU_STEPS})
        return recipe.model_copy(update={"training": training}) if recipe.training.minutes else recipe

    def _add(self, name: str, recipe: Recipe) -> None:
        if recipe in self._asked.values():
            return
        if name.lower() in map(str.lower, self._asked):
            raise InputError(f"two recipes would share the folder {name}-seed0; rename one of their files")
        self._asked[name] = recipe

    def _job(self, name: str, seed: int) -> Job:
        recipe = self._asked.get(name) or (self._load(self._family[name]) if name in self._family else None)
        seeded = recipe.model_copy(update={"seed": seed}) if recipe else None
        return Job(self._out / f"{name}-seed{seed}", seeded, self._data, self._scoring)


def _check_settings(family: str, sources: Sequence[str | Path], overrides: Sequence[str], grid: Sequence[str]) -> None:
    fixed, varied = set(map(key_of, overrides)), set(map(key_of, grid))
    if family not in FAMILIES:
        raise InputError(f"there are no {family!r} recipes; use {' or '.join(FAMILIES)}")
    if not sources:
        raise InputError("there is no recipe to train; name one or more")
    if "seed" in fixed | varied:
        raise InputError("each model gets its own seed; leave seed out of --set and --grid, and use --seeds")
    budgets = [key for key in map(key_of, [*overrides, *grid]) if key in _BUDGET_KEYS]
    if budgets[-1:] == ["training.minutes"]:
        raise InputError("a budget in minutes gives the models unequal steps; use --steps")
    if fixed & set(budgets):  # one budget replaces any other
        fixed |= set(budgets)
    for key in fixed & varied:
        raise InputError(f"{key} is both set and in the grid; leave out one of them")
