"""What the reader takes and gives."""

import os
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from mightnot.errors import InputError

MAX_ROW_CHARACTERS = 1_000_000
# The header, the delimiter and the text column are found from this many rows.
SAMPLE_ROWS = 50

InputFormat = Literal["text", "paragraphs", "csv", "tsv", "json", "jsonl", "xlsx", "parquet"]
Fields = dict[str, Any]
Line = tuple[int, str]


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
    after_blank_line: bool = False


@dataclass(frozen=True, slots=True)
class Table:
    """`uniform` says that every record has exactly `columns`, which JSON does not promise.

    `unread` names a part of the file that is in no record, and so would be lost by writing over it.
    """

    columns: tuple[str, ...]
    text_columns: tuple[str, ...]
    records: Iterator[Record]
    uniform: bool = True
    unread: str = ""
    file: os.stat_result | None = None


class Parsed(NamedTuple):
    """One format's rows, numbered in `unit`s, before the text column is known."""

    columns: tuple[str, ...] | None
    rows: Iterator[tuple[int, Fields]]
    unit: str = "line"
    unread: str = ""
    is_prose: bool = False
    file: os.stat_result | None = None


def too_long(place: str, cure: str = "split it into several rows") -> InputError:
    return InputError(f"{place} is longer than the limit of {MAX_ROW_CHARACTERS:,} characters; {cure}")


def warn(message: str) -> None:
    warnings.warn(message, stacklevel=3)
