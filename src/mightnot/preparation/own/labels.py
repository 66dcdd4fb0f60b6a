"""Which columns hold labels, and what the classes of a user's own factors are."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress

from mightnot.corpus.records import RESERVED_FIELDS
from mightnot.errors import InputError
from mightnot.preparation.own.entries import Entry
from mightnot.schema.factors import CONTENT, NEGATION, UNCERTAINTY, Factor
from mightnot.schema.rows import Label
from mightnot.tables.columns import find_column, fold
from mightnot.tables.labels import parse_label

BUILT_IN = {factor.field: factor for factor in (NEGATION, UNCERTAINTY)}
MOST_CLASSES = 100
_USUAL_NAMES = {
    "negated": ("negated", "negated?", "is negated", "negation"),
    "uncertain": ("uncertain", "uncertain?", "is uncertain", "uncertainty", "hedged", "speculation"),
}
_TAKEN = RESERVED_FIELDS | {CONTENT, "factors"}
# Not "none", which may well be a class: none, mild, severe.
MISSING_CELLS = frozenset({"", "na", "n/a", "#n/a", "nan", "null", "?", "-"})
_WHOLE_NUMBER = re.compile(r"(0|-?[1-9][0-9]{0,8})(?:[.,]0+)?")


def named_columns(factors: Mapping[str, str]) -> dict[str, str]:
    """From each factor's name and column, as the user spells them, to each label field's column."""
    columns: dict[str, str] = {}
    for name, column in factors.items():
        field = re.sub(r"[\s-]+", "_", name.strip().lower())
        field = next((known.field for known in BUILT_IN.values() if field == known.name), field)
        if field in _TAKEN or not re.fullmatch(r"[a-z][a-z0-9_]*", field):
            raise InputError(
                f'{name!r} cannot name a factor; choose a plain lower-case name, as in --factor "label={column}"'
            )
        if columns.setdefault(field, column) != column:
            raise InputError(f"two columns are given for {field}; give only one")
    return columns


def label_columns(columns: Sequence[str], named: Mapping[str, str]) -> dict[str, str]:
    """Each label field's column, for those that are among `columns`."""
    spoken_for = set(map(fold, named.values()))
    wanted = {field: [name for name in names if fold(name) not in spoken_for] for field, names in _USUAL_NAMES.items()}
    # The paper's authors call negation "polarity". Without their other label, it is likely to mean sentiment.
    if find_column("uncertainty", columns) and "polarity" not in spoken_for:
        wanted["negated"].append("polarity")
    wanted |= {field: [column] for field, column in named.items()}
    found = {field: [hit for name in names if (hit := find_column(name, columns))] for field, names in wanted.items()}
    return {field: hits[0] for field, hits in found.items() if hits}


class CellReader:
    """Reads each distinct cell once. An own factor's labels stay spellings until `settle_classes` has seen all."""

    def __init__(self) -> None:
        self._known: dict[tuple[str, str], Label] = {}

    def label(self, field: str, cell: object, place: str) -> Label:
        key = (field, "" if cell is None else str(cell))
        if key not in self._known:
            if isinstance(cell, list | dict):
                raise InputError(f"{place}: the label for {field} is a list or an object; give one class")
            if field in BUILT_IN:
                self._known[key] = parse_label(cell, BUILT_IN[field], place)
            else:
                plain = unicodedata.normalize("NFKC", key[1].encode(errors="replace").decode())
                spelling = " ".join(plain.split()).rstrip(".")
                self._known[key] = None if spelling.casefold() in MISSING_CELLS else spelling
        return self._known[key]


def settle_classes(field: str, entries: Sequence[Entry]) -> Factor:
    """The factor that the entries' spellings make. Their labels become its classes."""
    spellings = Counter(str(entry.given[field]) for entry in entries if field in entry.given)
    meanings = _meanings(field, spellings)
    classes = sorted({label for label in meanings.values() if label is not None})
    if not 2 <= len(classes) <= MOST_CLASSES:
        raise InputError(
            f"the labels of {field} have {len(classes):,} distinct value(s), and a factor takes 2 to {MOST_CLASSES}; "
            "check the column that --factor names"
        )
    for entry in entries:
        if field in entry.given:
            entry.given[field] = meanings[str(entry.given[field])]
    return Factor(name=field, field=field, classes=tuple(classes))


def _meanings(field: str, spellings: Counter[str]) -> dict[str, Label]:
    """Yes or no if all spellings allow it; else whole numbers; else words, each in its commonest case."""
    with suppress(InputError):
        binary = Factor(name=field, field=field)
        truths = {spelling: parse_label(spelling, binary, "") for spelling in spellings}
        if None not in truths.values():
            return truths
    numbers = {spelling: found[1] for spelling in spellings if (found := _WHOLE_NUMBER.fullmatch(spelling))}
    if len(numbers) == len(spellings):
        return {spelling: int(digits) for spelling, digits in numbers.items()}
    commonest: dict[str, str] = {}
    # In a tie, lower case wins.
    ranked = sorted(spellings, key=lambda spelling: (spellings[spelling], spelling), reverse=True)
    return {spelling: commonest.setdefault(spelling.casefold(), spelling) for spelling in ranked}
