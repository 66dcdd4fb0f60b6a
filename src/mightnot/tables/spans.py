"""The spans that an entity tagger left in a table's cell."""

import ast
import json
import warnings
from collections.abc import Mapping
from typing import Any, NamedTuple

from mightnot.errors import InputError

# As spaCy, Prodigy, Label Studio, doccano, Hugging Face's pipelines and Presidio name them.
_OFFSET_KEYS = (("start_char", "end_char"), ("start_offset", "end_offset"), ("start", "end"), ("begin", "end"))
_LABEL_KEYS = ("label", "labels", "entity_group", "entity", "entity_type", "type")
_CURE = 'write a list such as [[3, 8]] or [{"start": 3, "end": 8}]'


class TaggedSpan(NamedTuple):
    """`given` is the span as the tagger wrote it."""

    start: int
    end: int
    label: str | None
    given: Any


def spans_in(cell: Any, text: str, place: str) -> list[TaggedSpan]:
    """An empty cell has none."""
    if isinstance(cell, str):
        cell = _parsed(cell) if cell.strip() else None
    if not isinstance(cell, list | tuple | None):
        raise InputError(f"{place} has {cell!r:.60} where its spans belong; {_CURE}")
    return [_span(given, text, place) for given in cell or ()]


def _parsed(cell: str) -> Any:
    """A CSV file holds a list as JSON, or as Python prints it if pandas wrote the file."""
    for parse in (json.loads, ast.literal_eval):
        try:
            with warnings.catch_warnings(action="ignore", category=SyntaxWarning):
                return parse(cell.strip())
        except (ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
            continue
    return cell


def _span(given: Any, text: str, place: str) -> TaggedSpan:
    start = end = label = quoted = None
    if isinstance(given, Mapping):
        start, end = next(((given[a], given[b]) for a, b in _OFFSET_KEYS if a in given and b in given), (None, None))
        label, quoted = next((given[key] for key in _LABEL_KEYS if given.get(key)), None), given.get("text")
    elif isinstance(given, list | tuple):
        start, end, label = (list(given) + [None] * 3)[:3]
    if type(start) is not int or type(end) is not int:
        raise InputError(f"{place} has the span {given!r:.60}; {_CURE}")
    cure = "give offsets in characters, with the end one past the last"
    if not 0 <= start < end <= len(text):
        raise InputError(f"{place}: the span ({start}, {end}) is empty or outside its {len(text)} characters; {cure}")
    # Offsets in tokens or bytes would quietly ask about other words.
    if isinstance(quoted, str) and _letters(quoted) != _letters(text[start:end]):
        raise InputError(
            f"{place}: the span ({start}, {end}) holds {text[start:end]!r:.40}, not {quoted!r:.40}; {cure}"
        )
    if isinstance(label, list):
        label = ", ".join(map(str, label))
    return TaggedSpan(start, end, None if label is None else str(label), given)


def _letters(text: str) -> str:
    return "".join(text.casefold().split())
