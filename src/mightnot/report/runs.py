"""Results files, read as the columns of a report. Training seeds of one model share a column."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from mightnot.errors import FormatError, InputError
from mightnot.files import damaged, read_versioned_json
from mightnot.report.published import RECIPES, published_figures
from mightnot.schema.differences import differences
from mightnot.schema.recipe import Recipe

NEWEST_FORMAT = 1
Results = Mapping[str, Any]
Source = Results | str | Path
_PARTS = {"recipe": Mapping, "corpus": Mapping, "factors": list, "split": str, "notes": list}
_MOST_KEYS_IN_A_LABEL = 3
_LONGEST_SETTING = 40


def dig(record: Any, *path: str) -> Any:
    """The value at a path of keys, or None."""
    for key in path:
        record = record.get(key) if isinstance(record, Mapping) else None
    return record


def setting_text(recipe: Results, key: str) -> str:
    """A dotted key's value much as a recipe has it, cut short if long."""
    value = dig(recipe, *key.split("."))
    if isinstance(value, float):
        return f"{value:.12g}"
    text = "none" if value is None else value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    half = _LONGEST_SETTING // 2
    return text if len(text) <= _LONGEST_SETTING else f"{text[:half]}…{text[-half:]}"


@dataclass(frozen=True)
class Run:
    """`seeds` holds the results of each training seed. What is not a figure is read from the first."""

    label: str
    seeds: Sequence[Results]

    @property
    def results(self) -> Results:
        return self.seeds[0]

    def get(self, *path: str) -> Any:
        return dig(self.results, *path)

    def each(self, *path: str) -> list[Any]:
        """The value for each seed that has one."""
        return [value for results in self.seeds if (value := dig(results, *path)) is not None]

    @property
    def heading(self) -> str:
        return self.label if len(self.seeds) == 1 else f"{self.label} ({len(self.seeds)} seeds)"

    @property
    def recipe(self) -> dict[str, Any]:
        return _recipe(self.results)

    @property
    def steps(self) -> str:
        return " or ".join(f"{count:,}" for count in dict.fromkeys(self.each("training", "steps")))

    @property
    def seed_list(self) -> str:
        return ", ".join(map(str, self.each("recipe", "seed")))

    @property
    def objectives(self) -> str:
        return _objectives(self.results)

    @property
    def published(self) -> dict[str, Any]:
        return published_figures(self.get("corpus", "name"), self.objectives)

    @property
    def notes(self) -> list[str]:
        return list(dict.fromkeys(note for notes in self.each("notes") for note in notes))

    @property
    def origin(self) -> str:
        """How the model was trained and scored, in words."""
        parts = [f"Objectives of the paper: {self.objectives}."]
        if steps := self.each("training", "steps"):
            minutes = sum(self.each("training", "seconds")) / 60 / len(steps)
            seeds = f"seed{'s' * (len(self.seeds) > 1)} {self.seed_list}"
            parts.append(f"Trained for {self.steps} steps in {minutes:.1f} minutes, with {seeds}.")
        split, resamples = self.get("split"), self.get("settings", "resamples")
        parts.append(
            f"Scored on {self.get('corpus', 'rows', split):,} {split} rows with {resamples} resamples "
            f"and seed {self.get('seed')}, by mightnot {self.get('mightnot')}."
        )
        if self.get("language_model"):
            parts.append(f"Perplexity is under {self.get('language_model')}.")
        return " ".join(parts)


def read_runs(sources: Sequence[Source]) -> list[Run]:
    if not sources:
        raise InputError("there are no results to report; name one or more results.json files")
    groups = _by_model([results for source in sources for results in _read_all(source)])
    recipes = [_recipe(group[0]) for group in groups]
    labels = [_label(recipe, recipes) for recipe in recipes]
    # Runs of one recipe are told apart by what differs between them, and failing that by number.
    for prefix, path in (("", ("corpus", "name")), ("", ("split",)), ("seed ", ("recipe", "seed"))):
        details = ["/".join(dict.fromkeys(str(dig(results, *path)) for results in group)) for group in groups]
        variants = Counter(label for label, _ in set(zip(labels, details, strict=True)))
        labels = [
            f"{label}, {prefix}{detail}" if variants[label] > 1 else label
            for label, detail in zip(labels, details, strict=True)
        ]
    return [
        Run(f"{label} ({labels[: index + 1].count(label)})" if labels.count(label) > 1 else label, group)
        for index, (label, group) in enumerate(zip(labels, groups, strict=True))
    ]


def _label(recipe: Results, recipes: Sequence[Results]) -> str:
    """The name, and the values of the keys in which recipes of that name differ, if those are few."""
    namesakes = [other for other in recipes if other.get("name") == recipe.get("name")]
    keys = sorted({key for pair in combinations(namesakes, 2) for key in differences(*pair)})
    settings = [
        f"{key.removeprefix('objectives.').removeprefix('training.')}={setting_text(recipe, key)}" for key in keys
    ]
    return ", ".join([str(recipe.get("name") or "model"), *(settings if len(keys) <= _MOST_KEYS_IN_A_LABEL else [])])


def _objectives(results: Results) -> str:
    """Which of the paper's objectives the recipe uses, named as in its tables."""
    used = [name for name in ("inf", "adv", "min") if dig(results, "recipe", "objectives", name, "weight")]
    return "+".join(used).upper() or "ELBO"


def _by_model(found: Sequence[Results]) -> list[list[Results]]:
    """Group the results that differ in their training seed and in nothing else that was chosen."""
    groups: list[list[Results]] = []
    for results in found:
        seed = dig(results, "recipe", "seed")
        for group in groups:
            if _choices(group[0]) == _choices(results) and all(dig(one, "recipe", "seed") != seed for one in group):
                group.append(results)
                break
        else:
            groups.append([results])
    return groups


def _recipe(results: Results) -> dict[str, Any]:
    """The whole recipe but for its seed."""
    recipe = results["recipe"]
    # Through the schema, a key that a later release adds counts as its default.
    with suppress(ValidationError):
        recipe = Recipe.model_validate(recipe).model_dump(mode="json")
    return {**recipe, "seed": None}


def _choices(results: Results) -> tuple[Any, ...]:
    settings = {**(results.get("settings") or {}), "examples": None}
    return _recipe(results), dig(results, "corpus", "hashes"), results["split"], settings


def _read_all(source: Source) -> list[Results]:
    """A folder with no results.json of its own gives those of its folders, or else its JSON files."""
    if isinstance(source, Mapping) or not Path(source).is_dir() or (Path(source) / "results.json").exists():
        return [_read(source)]
    files = sorted(Path(source).glob("*/results.json")) or sorted(Path(source).glob("*.json")) or [Path(source)]
    return sorted(map(_read, files), key=_place_in_paper)


def _place_in_paper(results: Results) -> tuple[int, int]:
    """The recipes of the paper's five models come first, in its order."""
    name = str(dig(results, "recipe", "name")).rpartition("/")[2]
    seed = dig(results, "recipe", "seed")
    return RECIPES.index(name) if name in RECIPES else len(RECIPES), seed if isinstance(seed, int) else 0


def _read(source: Source) -> Results:
    if isinstance(source, Mapping):
        results, origin = source, Path("results")
        if results.get("format_version", NEWEST_FORMAT) > NEWEST_FORMAT:
            raise FormatError(f"these results are newer than format version {NEWEST_FORMAT}; upgrade mightnot")
    else:
        origin = Path(source) / "results.json" if Path(source).is_dir() else Path(source)
        results = read_versioned_json(origin, NEWEST_FORMAT)
    for part, kind in _PARTS.items():
        if not isinstance(results.get(part), kind):
            raise damaged(origin, f"it lacks the {part} that mightnot evaluate writes")
    return results
