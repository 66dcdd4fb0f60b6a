"""From the input, through the model a chunk at a time, to the output."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO, TypeVar

from typer import Exit

from mightnot.cli.messages import RowCounter
from mightnot.errors import InputError
from mightnot.files import output_path
from mightnot.tables import writers
from mightnot.tables.merging import Merger
from mightnot.tables.reader import STDIN, open_table, table_of_texts
from mightnot.tables.records import MAX_ROW_CHARACTERS, Fields, ReadOptions, Record, Table, warn

CHUNK_ROWS = 2000
_FORMATS = {
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".json": "json",
    ".csv": "csv",
    ".tsv": "tsv",
    ".xlsx": "xlsx",
}
_DATA_SUFFIXES = (*_FORMATS, ".txt", ".gz", ".parquet")

T = TypeVar("T")
Results = Iterable[tuple[Record, Fields]]
Display = Callable[[Results, TextIO], None]


def looks_like_file(argument: str) -> bool:
    return len(argument.split()) == 1 and argument.lower().endswith(_DATA_SUFFIXES)


def open_input(texts: list[str] | None, file: str | None, options: ReadOptions) -> AbstractContextManager[Table]:
    if texts and file is not None:
        raise InputError("got both TEXT and --input; give only one")
    if file is None and not texts and sys.stdin.isatty():
        raise InputError("there is nothing to read; give TEXT in quotes, or --input FILE")
    if not texts or texts == [STDIN]:
        return open_table(STDIN if file is None else file, options)
    if options.columns:
        raise InputError("--column is for files; give the file with --input")
    if looks_like_file(texts[0]):
        warn(f"{texts[0]} is taken as a text; to read a file, write --input {texts[0]}")
    if options.text_count == 1:
        return nullcontext(table_of_texts([text] for text in texts))
    if len(texts) != 2:
        raise InputError(f"got {len(texts)} text(s); give two, each in quotes")
    return nullcontext(table_of_texts([texts], ("left", "right")))


def in_chunks(table: Table, compute: Callable[..., T]) -> Iterator[tuple[list[Record], T]]:
    """Call `compute` with one list of texts for each text column."""
    return in_record_chunks(table, lambda chunk: compute(*map(list, zip(*(one.texts for one in chunk), strict=True))))


def in_record_chunks(table: Table, compute: Callable[[list[Record]], T]) -> Iterator[tuple[list[Record], T]]:
    counter = RowCounter()
    for chunk in _chunks(table.records):
        with counter.working_on(len(chunk)):
            answer = compute(chunk)
        yield chunk, answer


def _chunks(records: Iterable[Record]) -> Iterator[list[Record]]:
    chunk, size = [], 0
    for record in records:
        chunk.append(record)
        size += sum(map(len, record.texts))
        if len(chunk) == CHUNK_ROWS or size >= MAX_ROW_CHARACTERS:
            yield chunk
            chunk, size = [], 0
    if chunk:
        yield chunk


def _results_of(table: Table, compute: Callable[..., Sequence[Fields]]) -> Results:
    for chunk, results in in_chunks(table, compute):
        yield from zip(chunk, results, strict=True)


@contextmanager
def text_output(path: Path | None) -> Iterator[TextIO]:
    """A file that is written atomically, or standard output."""
    if path is None:
        yield sys.stdout
        sys.stdout.flush()
        return
    with (
        output_path(path) as scratch,
        scratch.open("w", encoding="utf-8", errors="backslashreplace", newline="") as stream,
    ):
        yield stream


def _with_paragraph_breaks(results: Results, stream: TextIO) -> Results:
    for record, result in results:
        stream.write("\n" * record.after_blank_line)
        yield record, result


@dataclass(frozen=True)
class Destination:
    """`displays` holds the command's formats for people, its default first."""

    format: str
    path: Path | None
    displays: dict[str, Display]
    overwrite_columns: bool = False

    @classmethod
    def choose(
        cls,
        format: str | None,
        path: Path | None,
        displays: dict[str, Display],
        typed: bool,
        overwrite_columns: bool = False,
    ) -> "Destination":
        """Texts that were `typed`, and terminals, get a format for people; the rest get records."""
        for_people = next(iter(displays))
        path = None if str(path) == "-" else path
        if format is None and path is not None:
            suffix = path.suffix.lower()
            if suffix in (".gz", ".parquet", ".xls", ".npz"):
                raise InputError(f"cannot write {suffix} files; end --output in one of {', '.join(_FORMATS)}")
            format = for_people if suffix == ".txt" else _FORMATS.get(suffix, "jsonl")
        format = format or (for_people if typed or sys.stdout.isatty() else "jsonl")
        if format == "xlsx" and path is None:
            raise InputError("a workbook cannot go to standard output; add --output FILE.xlsx")
        if format not in displays and format not in _FORMATS.values():
            raise InputError(f"this command has no format {format}; use {for_people}, jsonl or csv")
        return cls(format, path, displays, overwrite_columns)

    def fill(self, table: Table, compute: Callable[..., Sequence[Fields]], echoes: Sequence[str] = ("text",)) -> None:
        """Write the result of `compute` for each row. It takes a list of texts for each of the `echoes`."""
        merger = Merger(table.text_columns, echoes, self.overwrite_columns)

        def header() -> list[str]:
            (blank,) = compute(*([""] for _ in echoes))
            return list(merger.merge(dict.fromkeys(table.columns), blank))

        self.put(table, _results_of(table, compute), merger, header)

    def put_like(self, specimen: Fields, table: Table, results: Results) -> None:
        """Write results that have the fields of `specimen`, among them the row's `text`."""
        merger = Merger(table.text_columns, ("text",), self.overwrite_columns)
        self.put(table, results, merger, lambda: list(merger.merge(dict.fromkeys(table.columns), specimen)))

    def put(self, table: Table, results: Results, merger: Merger, header: writers.Header) -> None:
        """Write results beside the rows of `table` that they came from."""
        in_place = self.replaces(table)
        self._write(
            self._losing_nothing(table, results) if in_place else results, merger, table.uniform, header, in_place
        )

    def replaces(self, table: Table) -> bool:
        return bool(table.file and self.path and self.path.is_file() and os.path.samestat(table.file, self.path.stat()))

    def _losing_nothing(self, table: Table, results: Results) -> Results:
        """Refuse to replace the input by a file that lacks a part of it."""

        def loss(part: str) -> InputError:
            return InputError(f"writing over {self.path} would lose {part}; give --output another file")

        if table.unread:
            raise loss(table.unread)
        for record, result in results:
            if self.format in self.displays and len(record.fields) > len(record.texts):
                raise loss("its other columns")
            if self.format not in self.displays and record.after_blank_line:
                raise loss("its paragraph breaks")
            yield record, result

    def write(self, results: Iterable[Fields]) -> None:
        """Write results that come from no input."""
        no_input = Record("", {}, ())
        self._write(((no_input, result) for result in results), Merger((), (), False), True, list)

    def _write(
        self, results: Results, merger: Merger, uniform: bool, header: writers.Header, in_place: bool = False
    ) -> None:
        rows = (merger.merge(record.fields, result) for record, result in results)
        if self.format == "xlsx" and self.path is not None:
            writers.write_xlsx(rows, self.path, uniform, header)
            return
        try:
            with text_output(self.path) as stream:
                if self.format in self.displays:
                    self.displays[self.format](_with_paragraph_breaks(results, stream) if in_place else results, stream)
                elif self.format == "jsonl":
                    writers.write_jsonl(rows, stream)
                elif self.format == "json":
                    writers.write_json(rows, stream)
                else:
                    writers.write_csv(rows, stream, uniform, "," if self.format == "csv" else "\t", header)
        except BrokenPipeError:
            # The reader has all that it wants, as with `| head`.
            raise Exit from None
