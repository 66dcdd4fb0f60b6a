"""The one reader of users' files. It streams, whatever the format."""

import os
import re
import sys
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from itertools import chain, islice
from pathlib import Path
from typing import IO

from mightnot.errors import InputError
from mightnot.tables.columns import find_column, find_text_columns, fold
from mightnot.tables.decoding import decode, numbered, read_blocks
from mightnot.tables.delimited import ONE_COLUMN, Dialect, sniff, split_rows
from mightnot.tables.grid import parse_grid
from mightnot.tables.header import header_index, is_clause, is_sentence
from mightnot.tables.json_rows import looks_like_json, parse_json
from mightnot.tables.language import looks_english
from mightnot.tables.lines import line_rows, paragraph_rows, warn_if_wrapped
from mightnot.tables.records import MAX_ROW_CHARACTERS, SAMPLE_ROWS, Parsed, ReadOptions, Record, Table, too_long, warn

STDIN = "-"
_SUFFIXES = {".csv": "csv", ".tsv": "csv", ".tab": "csv", ".json": "json", ".jsonl": "jsonl", ".ndjson": "jsonl"}
_EXCEL_HINT = re.compile(r'"?sep=([^"\r\n])"?[,;\t]*\s*', re.IGNORECASE)
_SURROGATE = re.compile("[\ud800-\udfff]")
_HEAD_LINES = 4 * SAMPLE_ROWS


@contextmanager
def open_table(path: str | Path, options: ReadOptions | None = None) -> Iterator[Table]:
    """Open a file, or standard input for "-". Its records can be read once, inside the block."""
    options = options or ReadOptions()
    with open_rows(path, options) as parsed:
        yield _table(parsed, options, _name(path))


@contextmanager
def open_rows(path: str | Path, options: ReadOptions) -> Iterator[Parsed]:
    """The rows of a file that need not have a text column."""
    name = _name(path)
    with ExitStack() as stack:
        stream = sys.stdin.buffer if str(path) == STDIN else stack.enter_context(_open(Path(path)))
        identity = None
        with suppress(OSError):  # A stream in memory has none.
            identity = os.fstat(stream.fileno())
        suffix = Path(str(path).lower().removesuffix(".gz")).suffix
        yield _parse(read_blocks(stream, name), suffix, options, name, stack)._replace(file=identity)


def _name(path: str | Path) -> str:
    return "standard input" if str(path) == STDIN else str(path)


def table_of_texts(rows: Iterable[Sequence[str]], columns: tuple[str, ...] = ("text",)) -> Table:
    """Texts that come from no file, under the same checks as a file's."""
    fields = (dict(zip(columns, row, strict=True)) for row in rows)
    return Table(columns, columns, _records(Parsed(columns, enumerate(fields, 1)), columns, "text"))


def _open(path: Path) -> IO[bytes]:
    if path.is_dir():
        raise InputError(f"{path} is a folder; name a file in it")
    try:
        return path.open("rb")
    except FileNotFoundError:
        raise InputError(f"no such file: {path}; check the path") from None


def _parse(blocks: Iterator[bytes], suffix: str, options: ReadOptions, name: str, stack: ExitStack) -> Parsed:
    head = next(blocks, b"")
    blocks = chain([head], blocks)
    if head.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(f"{name} is an old or password-protected Office file; save it as xlsx or CSV")
    if head.startswith(b"%PDF-"):
        raise InputError(f"{name} is a PDF; save its text as a plain text file")
    is_workbook = head.startswith(b"PK\x03\x04") or options.format == "xlsx"
    if not (is_workbook or head.startswith(b"PAR1\x15") or options.format == "parquet" or suffix == ".parquet"):
        return _parse_text(decode(blocks, name, options.encoding), suffix, options, name)
    # These two formats keep their index at the end, and pipes and gzip cannot seek.
    file = stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
    file.writelines(blocks)
    if is_workbook:
        from mightnot.tables.workbook import parse_workbook

        return parse_workbook(file, options, name)
    from mightnot.tables.parquet import parse_parquet

    return parse_parquet(file, name)


def _parse_text(pieces: Iterator[str], suffix: str, options: ReadOptions, name: str) -> Parsed:
    head = _head(pieces)
    pieces, kind = chain(head, pieces), options.format or _SUFFIXES.get(suffix)
    if kind in ("json", "jsonl") or (kind is None and looks_like_json("".join(head), suffix)):
        return parse_json(pieces, options, name, one_per_line=kind == "jsonl")
    lines = numbered(pieces, name)
    if kind == "paragraphs":
        return Parsed(("text",), paragraph_rows(lines, name), is_prose=True)
    hint = _EXCEL_HINT.fullmatch(head[0])
    if kind != "text" and (dialect := _dialect(head, hint and hint[1], suffix, options, name)):
        return parse_grid(split_rows(islice(lines, bool(hint), None), dialect, name), options, name, "line")
    if kind is None:
        warn_if_wrapped(head, name)
    return Parsed(("text",), line_rows(lines), is_prose=True)


def _dialect(head: list[str], hint: str | None, suffix: str, options: ReadOptions, name: str) -> Dialect | None:
    """None for plain text."""
    lines = list(enumerate(head, 1))[bool(hint) :]
    lone_header = suffix != ".txt" and fold(head[0]) == "text"
    asked = options.format or options.columns not in ((), ("text",)) or options.text_count > 1
    declared = bool(hint or suffix in _SUFFIXES or lone_header or asked)
    dialect = sniff(lines, hint or ("\t" if options.format == "tsv" else "\t,;|"), options, declared)
    if declared or dialect.delimiter == ONE_COLUMN:
        return dialect if declared else None
    sample = list(islice(split_rows(lines, dialect), SAMPLE_ROWS))
    start = header_index(sample, options)
    if head[sample[start][0] - 1].startswith("|"):  # a table in Markdown
        return None
    sentences = list(filter(is_sentence, head[: sample[start][0] - 1]))
    if len(sentences) < 2 and not any(map(is_clause, sentences)):
        return dialect
    doubt = f"{name} has sentences above what may be a header on line {sample[start][0]}"
    if not suffix:
        raise InputError(f"{doubt}; add --input-format text to read every line, or csv to read the table")
    warn(f"{doubt}; reading every line as text (--input-format csv reads the table)")
    return None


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
            return Table((), (), iter(()), file=parsed.file)
    text_columns = find_text_columns(columns, [fields for _, fields in sample], options, name)
    records = _records(parsed._replace(rows=chain(sample, parsed.rows)), text_columns, f"{name} {parsed.unit}")
    return Table(columns, text_columns, records, parsed.columns is not None, parsed.unread, parsed.file)


def _records(parsed: Parsed, columns: Sequence[str], where: str) -> Iterator[Record]:
    seen: Counter[str] = Counter()

    def note(place: str, problem: str) -> None:
        if not seen[problem]:
            warn(f"{place} {problem}")
        seen[problem] += 1

    last = 0
    for number, fields in parsed.rows:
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
        yield Record(place, fields, tuple(texts), parsed.is_prose and 0 < last < number - 1)
        last = number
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
