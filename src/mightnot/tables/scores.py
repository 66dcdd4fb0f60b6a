"""A retriever's score, as a table's cell holds it."""

import re
from math import isfinite
from typing import Any

from mightnot.errors import InputError

_NUMBER = re.compile(r"[+-]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:[eE][+-]?\d+)?")
_MAY_BE_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")


def score_in(cell: Any, place: str) -> float:
    """A decimal comma is read, unless it may as well set off thousands."""
    written = "" if cell is None else str(cell).strip().replace("−", "-")
    if not written:
        raise InputError(f"{place} has no score; give every row one, or leave out --score-column")
    if _MAY_BE_THOUSANDS.fullmatch(written):
        raise InputError(f"{place} has the score {written!r}, whose comma may mark decimals or thousands; use a point")
    if not _NUMBER.fullmatch(written) or not isfinite(score := float(written.replace(",", "."))):
        raise InputError(f"{place} has the score {written!r:.40}; write a plain number, such as 0.83")
    return score
