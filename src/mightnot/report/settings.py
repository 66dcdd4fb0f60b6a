"""What was run: the steps, and where the recipes differ from each other and from the paper's."""

from collections.abc import Sequence
from functools import cache
from itertools import combinations

from mightnot.report.grid import Cell, Table
from mightnot.report.published import OBJECTIVES, RECIPES, STEPS
from mightnot.report.runs import Results, Run, dig, setting_text
from mightnot.schema.differences import differences
from mightnot.training.recipe_files import load_recipe


def settings_table(runs: Sequence[Run]) -> Table:
    """A difference from the paper that all runs share stands in the caption, unless it is in an objective."""
    ours, papers = [run.recipe for run in runs], [_papers_recipe(run.objectives) for run in runs]
    pairs = list(zip(ours, papers, strict=True))
    changes = [{key: _texts(key, *pair) for key in _changed(*pair)} for pair in pairs]
    shared = {
        key: texts
        for key, texts in changes[0].items()
        if not key.startswith("objectives.") and all(found.get(key) == texts for found in changes)
    }
    keys = {key for pair in combinations(ours, 2) for key in _changed(*pair)} | (set().union(*changes) - shared.keys())
    rows = {
        "Steps": [Cell(run.steps, published=STEPS.get(run.get("corpus", "name"), "")) for run in runs],
        "Seeds": [Cell(run.seed_list) for run in runs],
        **{key: [_cell(key, *pair) for pair in pairs] for key in sorted(keys, key=_weights_first)},
    }
    caption = "The paper's value is given where it is another." if any(changes) else "The settings are the paper's."
    if shared:
        listed = "; ".join(f"{key} {text} ({papers_text})" for key, (text, papers_text) in shared.items())
        caption += f" These differ from the paper's (in brackets) too{', in every model' * (len(runs) > 1)}: {listed}."
    lines: list[tuple[Sequence[str], list[list[Cell]]]] = [
        ((name,), [[cell] for cell in cells]) for name, cells in rows.items()
    ]
    return Table("What was run", caption, ("Setting",), [run.label for run in runs], [""], lines)


@cache
def _papers_recipe(objectives: str) -> Results:
    """Its model with the same objectives, or else its last."""
    name = dict(zip(OBJECTIVES, RECIPES, strict=True)).get(objectives, RECIPES[-1])
    return load_recipe(f"paper/{name}").model_dump(mode="json")


def _changed(recipe: Results, other: Results) -> list[str]:
    keys = (key for key in differences(recipe, other) if key not in ("name", "seed"))
    return [key for key in keys if _in_use(key, recipe) and _in_use(key, other)]


def _in_use(key: str, recipe: Results) -> bool:
    """An objective that is turned off has no settings but its weight. Erasing works without one."""
    section = key.split(".")[:2]
    return key.endswith((".weight", ".erased")) or section[0] != "objectives" or dig(recipe, *section, "weight") != 0


def _weights_first(key: str) -> tuple[bool, str]:
    return not key.endswith(".weight"), key


def _texts(key: str, recipe: Results, papers: Results) -> tuple[str, str]:
    return setting_text(recipe, key), setting_text(papers, key)


def _cell(key: str, recipe: Results, papers: Results) -> Cell:
    text, papers_text = _texts(key, recipe, papers)
    return Cell(text, published="" if text == papers_text else papers_text) if _in_use(key, recipe) else Cell()
