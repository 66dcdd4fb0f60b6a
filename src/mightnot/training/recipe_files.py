"""Finding, merging and checking recipe files."""

import difflib
import tomllib
from collections.abc import Mapping, Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from mightnot.errors import PartError, RecipeError, needs_extra
from mightnot.registry import Registry, decoders, encoders, objectives
from mightnot.schema.recipe import OUR_KINDS, OUTSIDE, ObjectivesConfig, Recipe, Section

SHIPPED = Path(__file__).parent / "recipes"
BUDGETS = ("epochs", "steps", "minutes")

Table = dict[str, Any]


def shipped_recipes() -> list[str]:
    return sorted(path.relative_to(SHIPPED).with_suffix("").as_posix() for path in SHIPPED.rglob("*.toml"))


def load_recipe(source: str | Path | Recipe, overrides: Sequence[str] = ()) -> Recipe:
    """Read a shipped recipe or a TOML file, then apply each `key.path=value`."""
    table = source.model_dump() if isinstance(source, Recipe) else _read(str(source), Path(), ())
    for override in overrides:
        table = _merge(table, _parse_override(override))
    try:
        return Recipe.model_validate(_with_parts_checked(table))
    except ValidationError as error:
        raise RecipeError(f"recipe {table.get('name')}: {_explain(error, Recipe)}") from None
    except PartError as error:
        raise RecipeError(f"recipe {table.get('name')}: {error}") from None


def _with_parts_checked(table: Table) -> Table:
    """An outside part's config checks its section and fills in the defaults, so that a model records them."""
    for role, registry in (("encoder", encoders), ("decoder", decoders)):
        if isinstance(section := table.get(role), dict):
            kind = section.setdefault("kind", OUR_KINDS[role][0])
            if kind not in OUR_KINDS[role]:
                table[role] = _checked(registry, str(kind), section, [role])
    if isinstance(sections := table.get("objectives"), dict):
        for name in sorted(sections.keys() - ObjectivesConfig.model_fields.keys()):
            if (section := sections.pop(name)) is not None:
                sections[name] = _checked(objectives, name, section, ["objectives", name])
    return table


def _checked(registry: Registry, name: str, section: object, place: list[str]) -> Table:
    with needs_extra("train", "training"):
        import_module("mightnot.training.objectives")  # registers ours, which a misspelt name may mean
    config = registry.part(name).config
    if not issubclass(config, registry.base):
        raise PartError(f"the config of {name} must extend mightnot.parts.{registry.role.title()}Config")
    try:
        return config.model_validate(section).model_dump(mode="json", by_alias=True)
    except ValidationError as error:
        raise PartError(_explain(error, config, place)) from None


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


def _merge(base: Table, changes: Mapping[str, Any], place: tuple[str, ...] = ()) -> Table:
    if place in (("encoder",), ("decoder",)) and changes.get("kind", base.get("kind")) != base.get("kind"):
        base = {}  # another kind of part has other keys
    if place == ("training",) and any(budget in changes for budget in BUDGETS):
        base = {key: value for key, value in base.items() if key not in BUDGETS}
    merged = dict(base)
    for key, value in changes.items():
        both_tables = isinstance(value, dict) and isinstance(base.get(key), dict)
        merged[key] = _merge(base[key], value, (*place, key)) if both_tables else value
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


def _explain(error: ValidationError, config: type[Section], place: Sequence[str] = ()) -> str:
    fault = error.errors()[0]
    path = [str(step) for step in fault["loc"]]
    if len(path) > 1 and path[0] in OUR_KINDS and path[1] in (*OUR_KINDS[path[0]], OUTSIDE):
        del path[1]
    key = ".".join([*place, *path])
    if fault["type"] != "extra_forbidden":
        message = fault["msg"].removeprefix("Value error, ")
        return f"{key}: {message}" if key else message
    schema = config.model_json_schema()
    known = {name for section in (schema, *schema.get("$defs", {}).values()) for name in section.get("properties", ())}
    close = difflib.get_close_matches(path[-1], known - {path[-1]}, n=1, cutoff=0.75)
    listed = f"its keys are {', '.join(config.model_fields)}" if place else "docs/recipes.md lists the keys"
    return f"unknown key {key}; " + (f"did you mean {close[0]}?" if close else listed)
