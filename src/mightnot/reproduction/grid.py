"""A grid of recipe values: every combination, and a folder name for each."""

import hashlib
import re
from collections.abc import Sequence
from itertools import product

from mightnot.errors import InputError

# A comma inside a TOML string, list or table parts no values.
_TOKEN = re.compile(r""""(?:\\.|[^"\\])*"|'[^']*'|.""", re.DOTALL)
_UNSAFE = re.compile(r"[^\w.,=+-]+")
_LONGEST_NAME = 180


def key_of(setting: str) -> str:
    return setting.partition("=")[0].strip()


def combinations(grid: Sequence[str]) -> list[tuple[str, ...]]:
    """From `KEY=A,B` to settings `KEY=A`, in the keys' order. No grid gives one empty combination."""
    axes: dict[str, list[str]] = {}
    for axis in grid:
        key, values = key_of(axis), _values(axis.partition("=")[2])
        if not (key and all(values)):
            raise InputError(f"cannot read the grid {axis!r}; write KEY=A,B, as in objectives.adv.weight=1,10")
        axes.setdefault(key, []).extend(f"{key}={value}" for value in values)
    return list(product(*(axes[key] for key in sorted(axes))))


def folder_name(recipe: str, settings: Sequence[str]) -> str:
    """What a file system may refuse is replaced, and a hash then keeps such names apart."""
    name = ",".join([recipe, *settings])
    safe = _UNSAFE.sub("_", name)[:_LONGEST_NAME]
    return name if safe == name else f"{safe}-{hashlib.sha256(name.encode()).hexdigest()[:8]}"


def _values(text: str) -> list[str]:
    values, depth = [""], 0
    for token in _TOKEN.findall(text):
        depth += (token in ("[", "{")) - (token in ("]", "}"))
        if token == "," and not depth:
            values.append("")
        else:
            values[-1] += token
    return [value.strip() for value in values]
