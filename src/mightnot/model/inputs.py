"""Texts as callers hand them over."""

import sys
from collections.abc import Iterable, Mapping
from typing import Any

from mightnot.errors import InputError

Texts = str | Iterable[str]


def _is_pandas(texts: object) -> bool:
    # Whoever holds a Series has imported pandas already.
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(texts, pandas.Series | pandas.Index)


def with_missing_as(blank: object, items: Any) -> list[Any]:
    if _is_pandas(items):
        return [blank if missing else item for item, missing in zip(items, items.isna(), strict=True)]
    return list(items)


def listed(texts: Texts) -> list[str]:
    """A Series' missing values are empty texts, as a file's empty cells are."""
    if isinstance(texts, str):
        return [texts]
    if isinstance(texts, bytes) or not isinstance(texts, Iterable):
        raise InputError(f"expected a string or an iterable of strings, not {type(texts).__name__}")
    # Iterating over these would quietly give their column names.
    if isinstance(texts, Mapping) or hasattr(texts, "columns"):
        raise InputError(f'expected texts, not a whole {type(texts).__name__}; give one column, such as table["text"]')
    found = with_missing_as("", texts)
    for index, text in enumerate(found):
        if not isinstance(text, str):
            raise InputError(f'item {index} is {type(text).__name__}, not a string; write "" for a missing text')
    return found


def paired(left: Texts, right: Texts) -> list[tuple[str, str]]:
    """One string is paired with every text of the other side."""
    lefts, rights = listed(left), listed(right)
    if isinstance(left, str):
        lefts *= len(rights)
    elif isinstance(right, str):
        rights *= len(lefts)
    if len(lefts) != len(rights):
        raise InputError(f"cannot pair {len(lefts)} texts with {len(rights)}; give as many of each, or one string")
    return list(zip(lefts, rights, strict=True))


def index_of(texts: Any) -> Any:
    """A Series' index, or None."""
    return getattr(texts, "index", None) if _is_pandas(texts) else None
