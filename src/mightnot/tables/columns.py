"""Which columns hold the text."""

import re
from collections.abc import Sequence

from mightnot.errors import InputError
from mightnot.tables.records import Fields, ReadOptions, Record, Table

_TEXT_NAMES = frozenset(
    {"text", "texts", "sentence", "sentences", "statement", "review", "reviewtext", "comment", "body", "content"}
    | {"message", "utterance", "tweet", "note", "notes", "feedback"}
)
_PAIR_NAMES = (
    ("left", "right"),
    ("text1", "text2"),
    ("texta", "textb"),
    ("sentence1", "sentence2"),
    ("premise", "hypothesis"),
    ("text", "rewrite"),
)
_KNOWN = _TEXT_NAMES.union(*_PAIR_NAMES)
_KNOWN_ALONE = _KNOWN - {"left", "right"}  # These are more often values.
_WORD = re.compile(r"(?<!\S)\S{0,3}?[^\W\d_]")
_LISTED_COLUMNS = 20


def fold(name: str) -> str:
    """A header without its case, spaces and separators."""
    return re.sub(r"[\s_\-\u200b\ufeff]+", "", name).casefold()


def listed(names: Sequence[object]) -> str:
    return ", ".join(repr(str(name)[:40]) for name in names[:_LISTED_COLUMNS]) + ", …" * (len(names) > _LISTED_COLUMNS)


def count_words(text: str) -> int:
    return len(_WORD.findall(text[:200]))


def is_text_name(cell: object, options: ReadOptions) -> bool:
    wanted = {fold(column) for column in options.columns} or (_KNOWN if options.text_count > 1 else _KNOWN_ALONE)
    return isinstance(cell, str) and fold(cell) in wanted


def find_column(wanted: str, columns: Sequence[str]) -> str | None:
    """The column of that name, in whatever case and spacing."""
    if wanted in columns:
        return wanted
    key = fold(wanted)
    return next((column for column in columns if fold(column) == key), None)


def require_column(wanted: str | None, table: Table, flag: str) -> None:
    if wanted is not None and table.columns and not find_column(wanted, table.columns):
        raise InputError(f"the input has no column {wanted!r}; give {flag} one of {listed(table.columns)}")


def cell_of(record: Record, column: str) -> object:
    """None if this row lacks the column, as one of JSON may."""
    return record.fields.get(find_column(column, list(record.fields)) or "")


def find_text_columns(
    columns: Sequence[str], sample: Sequence[Fields], options: ReadOptions, name: str
) -> tuple[str, ...]:
    count = options.text_count
    cure = "name one with --column" if count == 1 else "name two with --column A --column B"
    if options.columns:
        if len(options.columns) != count:
            raise InputError(f"got {len(options.columns)} column name(s); {cure}")
        found = [find_column(wanted, columns) for wanted in options.columns]
        if None in found:
            missing = options.columns[found.index(None)]
            raise InputError(f"{name} has no column {missing!r}; its columns are {listed(columns)}; {cure}")
        return tuple(filter(None, found))
    for candidates in _candidates(columns, sample, count):
        if len(candidates) == count:
            return tuple(candidates)
    raise InputError(f"cannot tell where the text is in {name}; its columns are {listed(columns)}; {cure}")


def _candidates(columns: Sequence[str], sample: Sequence[Fields], count: int) -> list[list[str]]:
    """Sets of columns, the most telling evidence first."""
    prose = [column for column in columns if _mean_words(column, sample) >= 2.5]
    if count == 2:
        named = [[found for side in pair if (found := find_column(side, columns))] for pair in _PAIR_NAMES]
        return [*named, prose, list(columns)]
    # "review" may as well hold a number or a category, so it counts only if no other column is wordier.
    likely = [column for column in prose or columns if fold(column) in _TEXT_NAMES]
    return [[column for column in columns if fold(column) == "text"][:1], likely, prose, list(columns)]


def _mean_words(column: str, sample: Sequence[Fields]) -> float:
    cells = [cell for fields in sample if isinstance(cell := fields.get(column), str) and cell.strip()]
    return sum(map(count_words, cells)) / max(len(cells), 1)
