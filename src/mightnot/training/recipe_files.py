"""Finding, merging and checking recipe files."""

import difflib
import tomllib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from mightnot.errors import RecipeError
from mightnot.schema.recipe import Recipe

SHIPPED = Path(__file__).parent / "recipes"
BUDGETS = ("epochs", "steps", "minutes")
PARTS = {"encoder": ("bilstm", "pretrained"), "decoder": ("lstm", "edit")}

Table = dict[str, Any]


def shipped_recipes() -> list[str]:
    return sorted(path.relative_to(SHIPPED).with_suffix("").as_posix() for path in SHIPPED.rglob("*.toml"))


def load_recipe(source: str | Path | Recipe, overrides: Sequence[str] = ()) -> Recipe:
    """Read a shipped recipe or a TOML file, then apply each `key.path=value`."""
    table = source.model_dump(exclude_none=True) if isinstance(source, Recipe) else _read(str(source), Path(), ())
    for override in overrides:
        table = _merge(table, _parse_override(override))
    for part, kinds in PARTS.items():
        if isinstance(table.get(part), dict):
            table[part].setdefault("kind", kinds[0])
    try:
        return Recipe.model_validate(table)
    except ValidationError as error:
        raise RecipeError(f"recipe {table.get('name')}: {_explain(error)}") from None


def _read(name: str, beside: Path, parents: tuple[Path, ...]) -> Table:
    shipped = name in shipped_recipes()
    path = (SHIPPED / f"{name}.toml" if shipped else beside / name).resolve()
    if not path.is_file():
        raise RecipeError(f"no recipe {name}; give a TOML file or one of {', '.join(shipped_recipes())}")
    if path in parents:
        raise RecipeError(f"recipe {name} extends itself; remove one of the `extends` keys")
    try:
        table = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except ValueError as error:
        raise RecipeError(f"recipe {name} is not valid UTF-8 TOML: {error}") from None
    table.setdefault("name", name if shipped else path.stem)
    if "extends" not in table:
        return table
    return _merge(_read(str(table.pop("extends")), path.parent, (*parents, path)), table)


def _merge(base: Table, changes: Mapping[str, Any]) -> Table:
    # A table of one of these names is a word label.
    settings = {key: value for key, value in changes.items() if not isinstance(base.get(key, value), dict)}
    if settings.get("kind", base.get("kind")) != base.get("kind"):
        base = {}  # another kind of part has other keys
    if any(budget in settings for budget in BUDGETS):
        base = {key: value for key, value in base.items() if key not in BUDGETS}
    merged = dict(base)
    for key, value in changes.items():
        both_tables = isinstance(value, dict) and isinstance(base.get(key), dict)
        merged[key] = _merge(base[key], value) if both_tables else value
    return merged


def _parse_override(override: str) -> Table:
    key, equals, text = override.partition("=")
    if not equals or not key.strip():
        raise RecipeError(f"cannot read the setting {override!r}; write KEY=VALUE, as in training.batch_size=64")
    value: Any
    try:
        value = tomllib.loads(f"value = {text}")["value"]
    except tomllib.TOMLDecodeError:
        value = None if text.strip() == "none" else text.strip()
    for name in reversed(key.strip().split(".")):
        value = {name: value}
    return value


def _explain(error: ValidationError) -> str:
    fault = error.errors()[0]
    path = [str(step) for step in fault["loc"]]
    if len(path) > 1 and path[1] in PARTS.get(path[0], ()):
        del path[1]
    key = ".".join(path)
    if fault["type"] != "extra_forbidden":
        message = fault["msg"].removeprefix("Value error, ")
        return f"{key}: {message}" if key else message
    schema = Recipe.model_json_schema()
    known = {name for section in (schema, *schema["$defs"].values()) for name in section["properties"]}
    close = difflib.get_close_matches(path[-1], known - {path[-1]}, n=1, cutoff=0.75)
    return f"unknown key {key}; " + (f"did you mean {close[0]}?" if close else "docs/recipes.md lists the keys")
