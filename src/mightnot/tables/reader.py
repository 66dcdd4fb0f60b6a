"""The one reader of users' files. It streams, whatever the format."""

import re
import shutil
import sys
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import IO

from mightnot.errors import InputError
from mightnot.tables.columns import find_column, find_text_columns, fold
from mightnot.tables.decoding import decode, numbered, unpack
from mightnot.tables.delimited import sniff, split_rows
from mightnot.tables.grid import parse_grid
from mightnot.tables.json_rows import JSON_START, json_rows
from mightnot.tables.language import looks_english
from mightnot.tables.records import (
    MAX_ROW_CHARACTERS,
    SAMPLE_ROWS,
    Fields,
    Parsed,
    ReadOptions,
    Record,
    Table,
    too_long,
    warn,
)

STDIN = "-"
_SUFFIXES = {
    ".csv": "csv",
    ".tsv": "csv",
    ".tab": "csv",
    ".json": "json",
    ".jsonl": "json",
    ".ndjson": "json",
}
_SURROGATE = re.compile("[\ud800-\udfff]")
_HEAD_LINES = 4 * SAMPLE_ROWS


@contextmanager
def open_table(path: str | Path, options: ReadOptions | None = None) -> Iterator[Table]:
    """Open a file, or standard input for "-". Its records can be read once, inside the block."""
    options = options or ReadOptions()
    name = "standard input" if str(path) == STDIN else str(path)
    with ExitStack() as stack:
        stream = sys.stdin.buffer if str(path) == STDIN else stack.enter_context(_open(Path(path)))
        suffix = Path(str(path).lower().removesuffix(".gz")).suffix
        yield _table(_parse(stream, suffix, options, name, stack), options, name)


def table_of_texts(rows: Iterable[Sequence[str]], columns: tuple[str, ...] = ("text",)) -> Table:
    """Texts that come from no file, under the same checks as a file's."""
    fields = (dict(zip(columns, row, strict=True)) for row in rows)
    return Table(columns, columns, _records(enumerate(fields, 1), columns, "text"))


def _open(path: Path) -> IO[bytes]:
    if path.is_dir():
        raise InputError(f"{path} is a folder; name a file in it")
    try:
        return path.open("rb")
    except FileNotFoundError:
        raise InputError(f"no such file: {path}; check the path") from None


def _parse(stream: IO[bytes], suffix: str, options: ReadOptions, name: str, stack: ExitStack) -> Parsed:
    head, content = unpack(stream, name)
    if head.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(f"{name} is an old or password-protected Office file; save it as xlsx or CSV")
    if head.startswith(b"%PDF-"):
        raise InputError(f"{name} is a PDF; save its text as a plain text file")
    is_workbook = head.startswith(b"PK\x03\x04") or options.format == "xlsx"
    if not (is_workbook or head.startswith(b"PAR1\x15") or options.format == "parquet" or suffix == ".parquet"):
        return _parse_text(decode(content, head, name, options.encoding), suffix, options, name)
    # These two formats keep their index at the end, and pipes and gzip cannot seek.
    file = stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
    shutil.copyfileobj(content, file)
    if is_workbook:
        from mightnot.tables.workbook import parse_workbook

        return parse_workbook(file, options, name)
    from mightnot.tables.parquet import parse_parquet

    return parse_parquet(file, name)


def _parse_text(pieces: Iterator[str], suffix: str, options: ReadOptions, name: str) -> Parsed:
    head = _head(pieces)
    pieces = chain(head, pieces)
    kind = options.format or _SUFFIXES.get(suffix)
    if kind in ("json", "jsonl") or (kind is None and JSON_START.match("".join(head))):
        return Parsed(None, json_rows(pieces, options, name))
    lines = numbered(pieces, name)
    if kind != "text":
        lone_header = suffix != ".txt" and fold("".join(head[:1])) == "text"
        named = bool(options.columns) and options.columns != ("text",)
        declared = kind is not None or lone_header or named or options.text_count > 1
        if dialect := sniff(list(enumerate(head, 1)), options, declared):
            return parse_grid(split_rows(lines, dialect, name), options, name, "line")
    rows = ((number, {"text": line.rstrip("\r\n")}) for number, line in lines if line.strip())
    return Parsed(("text",), rows)


def _head(pieces: Iterator[str]) -> list[str]:
    head, size = [], 0
    for piece in islice(pieces, _HEAD_LINES):
        head.append(piece)
        size += len(piece)
        if size > MAX_ROW_CHARACTERS:
            break
    return head


def _table(parsed: Parsed, options: ReadOptions, name: str) -> Table:
    sample = list(islice(parsed.rows, SAMPLE_ROWS))
    columns = parsed.columns or tuple(dict.fromkeys(key for _, fields in sample for key in fields))
    if not sample:
        warn(f"{name} has no rows")
        if not columns:
            return Table((), (), iter(()))
    text_columns = find_text_columns(columns, [fields for _, fields in sample], options, name)
    records = _records(chain(sample, parsed.rows), text_columns, f"{name} {parsed.unit}")
    return Table(columns, text_columns, records, uniform=parsed.columns is not None)


def _records(rows: Iterator[tuple[int, Fields]], columns: Sequence[str], where: str) -> Iterator[Record]:
    seen: Counter[str] = Counter()

    def note(place: str, problem: str) -> None:
        if not seen[problem]:
            warn(f"{place} {problem}")
        seen[problem] += 1

    for number, fields in rows:
        place = f"{where} {number}"
        texts = []
        for column in columns:
            key = column if column in fields else find_column(column, list(fields))
            if key is None:
                note(place, f"has no {column!r}, so its result is empty")
            text = _as_text(None if key is None else fields[key], column, place)
            if not text.isascii() and _SURROGATE.search(text):
                note(place, "has a broken character, which is read as U+FFFD")
                text = _SURROGATE.sub("\ufffd", text)
            texts.append(text)
        if not all(map(looks_english, texts)):
            note(place, "does not look like English, so its result means little")
        yield Record(place, fields, tuple(texts))
    for problem, count in seen.items():
        if count > 1:
            warn(f"each of {count:,} rows in all {problem}")


def _as_text(cell: object, column: str, place: str) -> str:
    if isinstance(cell, dict | list):
        raise InputError(f"{place}: {column!r} holds a list or an object; name a text field with --column")
    if isinstance(cell, bytes):
        cell = cell.decode(errors="surrogateescape")
    text = "" if cell is None else str(cell)
    if len(text) > MAX_ROW_CHARACTERS:
        raise too_long(place)
    return text
