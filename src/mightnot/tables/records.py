"""What the reader takes and gives."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

from mightnot.errors import InputError

MAX_ROW_CHARACTERS = 1_000_000
# The header, the delimiter and the text column are found from this many rows.
SAMPLE_ROWS = 50

InputFormat = Literal["text", "csv", "tsv", "json", "jsonl", "xlsx", "parquet"]
Fields = dict[str, Any]


@dataclass(frozen=True, slots=True)
class ReadOptions:
    """`columns` names the text columns; where it is empty, `text_count` of them are looked for."""

    columns: tuple[str, ...] = ()
    text_count: int = 1
    format: InputFormat | None = None
    encoding: str | None = None
    header: bool = True
    sheet: str | None = None


@dataclass(frozen=True, slots=True)
class Record:
    """One input row: `fields` holds all of it, and `texts` the cells of its text columns."""

    place: str
    fields: Fields
    texts: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Table:
    """`uniform` says that every record has exactly `columns`, which JSON does not promise."""

    columns: tuple[str, ...]
    text_columns: tuple[str, ...]
    records: Iterator[Record]
    uniform: bool = True


@dataclass(frozen=True, slots=True)
class Parsed:
    """One format's rows, numbered in `unit`s, before the text column is known."""

    columns: tuple[str, ...] | None
    rows: Iterator[tuple[int, Fields]]
    unit: str = "line"


def too_long(place: str) -> InputError:
    return InputError(
        f"{place} is longer than the limit of {MAX_ROW_CHARACTERS:,} characters; split it into several rows"
    )


def warn(message: str) -> None:
    warnings.warn(message, stacklevel=3)
