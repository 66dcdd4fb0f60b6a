"""The file that `--terms` names."""

import re
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from typing import Any

from mightnot.errors import InputError
from mightnot.tables.columns import find_column, fold, listed
from mightnot.tables.reader import open_rows
from mightnot.tables.records import Fields, Parsed, ReadOptions, warn
from mightnot.text.lexicon import word_set

_TERM_HEADERS = word_set("term keyword searchterm phrase pattern literal")
# Beside a term, these are as likely to be its category: "fever,symptom".
_TOPIC_HEADERS = word_set("concept condition diagnosis diagnoses entity entities finding name symptom text word")
_TITLE_ROWS = 5
_LIST_MARKS = re.compile(r"^(?:[-*•–]|\d{1,3}[.)])\s+|[,;]$")
_SEPARATOR = re.compile(r"[,;|\t](?!\d+-)")  # but not in "1,25-dihydroxyvitamin"
_INPUT_OPTION = re.compile(r"--(?=(?:column|sheet|encoding)\b)")
_PICK = "give --terms-column the name of the terms' column, or its number if there is no header"

Row = tuple[int, Fields]


def read_terms(path: str, column: str | None, sheet: str | None, encoding: str | None) -> list[str]:
    """One term a line, or one column of a table."""
    name = None if column is None or column.isdecimal() else column
    # Whether the first row is a header is decided here, since a term looks just like one.
    options = ReadOptions((name or "column_1",), encoding=encoding, header=bool(name), sheet=sheet)
    with _naming_own_options(), open_rows(path, options) as parsed:
        rows = list(parsed.rows)
    columns = parsed.columns or tuple(dict.fromkeys(key for _, fields in rows for key in fields))
    if not rows:
        key = ""
    elif not name and all(re.fullmatch(r"column_\d+", one) for one in columns):
        key, rows = _unnamed_column(path, parsed, rows, column and f"column_{int(column)}")
    else:
        key = _named_column(path, columns, column)
    cells = (_cell(fields.get(key), f"{path} {parsed.unit} {number}") for number, fields in rows)
    if not (terms := [term for cell in cells if (term := _LIST_MARKS.sub("", cell).strip())]):
        raise InputError(f"{path} has no terms; write one on each line")
    if len(columns) == 1:
        _doubt_joined_cells(path, terms)
    return terms


def looks_like_several(term: str) -> bool:
    return bool(_SEPARATOR.search(term))


def _is_header(cell: Any, names: frozenset[str] = _TERM_HEADERS | _TOPIC_HEADERS) -> bool:
    word = fold(str(cell)).strip('#:"')
    return word in names or word.removesuffix("s") in names


def _named_column(path: str, columns: Sequence[str], wanted: str | None) -> str:
    if wanted is not None:
        candidates = [[found] if (found := find_column(wanted, columns)) else []]
    else:
        named = ([one for one in columns if _is_header(one, names)] for names in (_TERM_HEADERS, _TOPIC_HEADERS))
        candidates = [*named, list(columns)]
    if found := next((one[0] for one in candidates if len(one) == 1), None):
        return found
    raise InputError(f"{path} has the columns {listed(columns)}; name the terms' column with --terms-column")


def _unnamed_column(path: str, parsed: Parsed, rows: list[Row], wanted: str | None) -> tuple[str, list[Row]]:
    """The column of terms in a grid that may have a header, and the rows below any header."""
    columns = parsed.columns or ()
    if wanted and wanted not in columns:
        raise InputError(f"{path} has nothing in {wanted.replace('_', ' ')}; {_PICK}")
    key = wanted or (columns[0] if len(columns) == 1 else None)
    for index, (number, fields) in enumerate(rows[: 1 if key else _TITLE_ROWS]):
        if named := [key] * _is_header(fields[key]) if key else _headed_columns(fields):
            title = fields[named[0]]
            above = f", and skipped {index} {parsed.unit}(s) above it" if index else ""
            warn(
                f"{path} {parsed.unit} {number}: took {title!r} for a header{above}; "
                f"confirm it with --terms-column {title!r}, or look for it too with --term"
            )
            return named[0], rows[index + 1 :]
    if key is None:
        raise InputError(f"{path} has several columns, which begin {listed(list(rows[0][1].values()))}; {_PICK}")
    return key, rows


def _headed_columns(fields: Fields) -> list[str]:
    first = next(iter(fields))
    named = [key for key, cell in fields.items() if _is_header(cell, _TERM_HEADERS)]
    named = named or [first] * _is_header(fields[first])
    return named if len(named) == 1 else []


def _cell(cell: Any, place: str) -> str:
    if isinstance(cell, list | dict):
        raise InputError(f'{place} holds a list or an object; write the terms as one list, such as ["fever", "cough"]')
    return "" if cell is None else str(cell).strip()


def _doubt_joined_cells(path: str, terms: list[str]) -> None:
    """Rows that were read whole, though each holds several cells, would match nothing."""
    joined = list(filter(looks_like_several, terms))
    if 2 * len(joined) <= len(terms):
        return
    cells = chain.from_iterable(map(_SEPARATOR.split, joined[:2]))
    if any(_is_header(cell, _TERM_HEADERS) for cell in cells):
        raise InputError(f"{path} looks like a table; name the terms' column with --terms-column")
    warn(f"{path}: {joined[0]!r:.60} is taken as one term; write one term a line, or add --terms-column")


@contextmanager
def _naming_own_options() -> Iterator[None]:
    """The reader's cures name the options of --input, which would not help here."""
    try:
        with warnings.catch_warnings(record=True) as caught:
            yield
    except InputError as error:
        raise InputError(_INPUT_OPTION.sub("--terms-", str(error))) from None
    for warning in caught:
        warn(_INPUT_OPTION.sub("--terms-", str(warning.message)))
