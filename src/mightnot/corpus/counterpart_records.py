"""A row's counterpart as a JSON record."""

from typing import Any

from mightnot.errors import InputError
from mightnot.schema.relations import RELATIONS, Counterpart


def record_from_counterpart(counterpart: Counterpart) -> dict[str, Any]:
    relations = counterpart.relations
    record = {"text": counterpart.text, "relation": relations[0] if len(relations) == 1 else list(relations)}
    return record | ({"claims": counterpart.claims} if any(counterpart.claims) else {})


def counterparts_from(records: Any, own_text: str) -> tuple[Counterpart, ...]:
    try:
        return tuple(_counterpart(own_text, **record) for record in records)
    except InputError:
        raise
    except (AttributeError, TypeError, ValueError):
        raise InputError('"counterparts" must be a list of objects with a text and a relation') from None


def _counterpart(own_text: str, text: str, relation: Any, claims: Any = (None, None)) -> Counterpart:
    """A list as `relation` means any of those."""
    # Encoding fails on half of a character.
    if not text.strip().encode():
        raise ValueError
    relations = tuple(relation) if isinstance(relation, list) else (relation,)
    if not relations or not set(relations) <= set(RELATIONS):
        raise InputError(f"{relation!r} is no relation; use one of {', '.join(RELATIONS)}")
    own, other = (_claim(span, whole) for span, whole in zip(claims, (own_text, text), strict=True))
    return Counterpart(text, relations, (own, other))


def _claim(span: Any, text: str) -> tuple[int, int] | None:
    if span is None:
        return None
    start, end = span
    if not (0 <= start < end <= len(text) and text[start:end].strip()):
        raise InputError(f"the claim at {start}:{end} covers no word of its text")
    return start, end
