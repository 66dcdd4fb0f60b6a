"""Labels as people spell them."""

from mightnot.errors import InputError
from mightnot.schema.factors import Factor
from mightnot.schema.rows import Label

_MISSING = frozenset({"", "na", "n/a", "#n/a", "nan", "null", "none", "?", "-"})
_TRUE = frozenset({"1", "1.0", "1,0", "true", "t", "yes", "y"})
_FALSE = frozenset({"0", "0.0", "0,0", "false", "f", "no", "n"})
# By field, because "negative" says nothing of uncertainty.
_WORDS = {
    "negated": {"negative": True, "affirmed": False, "affirmative": False, "positive": False},
    "uncertain": {"hedged": True, "speculative": True, "certain": False},
}


def parse_label(cell: object, factor: Factor, place: str) -> Label:
    """The class of `factor` that a cell spells, or None for a missing label."""
    spelling = "" if cell is None else " ".join(str(cell).split()).casefold()
    spellings: dict[str, Label] = dict.fromkeys(_MISSING)
    if all(isinstance(known, bool) for known in factor.classes):
        spellings |= dict.fromkeys([*_TRUE, factor.field, factor.name], True)
        spellings |= dict.fromkeys([*_FALSE, f"not {factor.field}"], False)
        spellings |= _WORDS.get(factor.field, {})
    else:
        spellings |= {f"{known}.0": known for known in factor.classes if isinstance(known, int)}
    spellings |= {str(known).casefold(): known for known in factor.classes}
    if spelling not in spellings:
        listed = ", ".join(str(known).lower() for known in factor.classes)
        raise InputError(f"{place}: {cell!r} is not a class of {factor.name}; use one of {listed}")
    return spellings[spelling]
