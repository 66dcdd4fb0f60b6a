"""Writing rows of results, as they come."""

import csv
import datetime
import json
import re
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import Any, TextIO

from mightnot.errors import InputError
from mightnot.files import atomic_path
from mightnot.tables.escaping import defused, printable, to_cell, to_json
from mightnot.tables.records import Fields

_SHEET_ROWS, _SHEET_CELL_CHARACTERS = 1_048_576, 32_767
_NOT_IN_XML = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")
# Gives the column names of a table that turns out to have no rows.
Header = Callable[[], list[str]]


@contextmanager
def output_path(path: Path) -> Iterator[Path]:
    """Where to write so that `path` ends up whole or untouched."""
    if path.is_dir():
        raise InputError(f"{path} is a folder; name a file to write")
    if path.exists() and not path.is_file():
        # Renaming over a pipe or /dev/null would destroy it.
        yield path
        return
    target = path.resolve()
    try:
        with atomic_path(target) as scratch:
            scratch.touch()
            if target.exists():
                scratch.chmod(target.stat().st_mode | 0o600)
            yield scratch
    except OSError as error:
        if error.errno and (error.filename is None or target.name in str(error.filename)):
            error.filename = str(path)
        raise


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


def write_jsonl(rows: Iterable[Fields], stream: TextIO) -> None:
    for row in rows:
        stream.write(to_json(row) + "\n")


def write_json(rows: Iterable[Fields], stream: TextIO) -> None:
    stream.write("[")
    for index, row in enumerate(rows):
        stream.write(("," if index else "") + "\n" + to_json(row))
    stream.write("\n]\n")


def write_csv(
    rows: Iterable[Fields], stream: TextIO, uniform: bool, delimiter: str = ",", header: Header = list
) -> None:
    writer = csv.writer(stream, delimiter=delimiter)
    terminal = stream.isatty()
    for values in _grid(rows, uniform, header):
        cells = [defused(to_cell(value)) for value in values]
        writer.writerow([printable(cell) for cell in cells] if terminal else cells)


def write_xlsx(rows: Iterable[Fields], path: Path, uniform: bool, header: Header = list) -> None:
    from openpyxl import Workbook

    with output_path(path) as scratch:
        book = Workbook(write_only=True)
        sheet = book.create_sheet("results")
        try:
            for number, values in enumerate(_grid(rows, uniform, header), 1):
                if number > _SHEET_ROWS:
                    raise InputError(f"a sheet holds at most {_SHEET_ROWS:,} rows; write CSV instead")
                sheet.append([_sheet_cell(sheet, value, number) for value in values])
        finally:
            sheet.close()
        book.save(scratch)


def _sheet_has_type_for(value: Any) -> bool:
    """A sheet keeps 15 digits of a number, no time zone and no date before 1900. Such values go in as text."""
    if isinstance(value, datetime.date | datetime.time):
        return getattr(value, "tzinfo", None) is None and getattr(value, "year", 1900) >= 1900
    if isinstance(value, int | float):
        return abs(value) < 1e15
    return value is None or isinstance(value, datetime.timedelta)


def _sheet_cell(sheet: Any, value: Any, number: int) -> Any:
    from openpyxl.cell import WriteOnlyCell

    if _sheet_has_type_for(value):
        return value
    text = _NOT_IN_XML.sub(lambda found: f"_x{ord(found[0]):04X}_", to_cell(value))
    if len(text) > _SHEET_CELL_CHARACTERS:
        raise InputError(f"row {number} has a cell too long for a sheet; write CSV or JSON Lines instead")
    cell = WriteOnlyCell(sheet, text)
    cell.data_type = "s"  # Never a formula.
    return cell


def _grid(rows: Iterable[Fields], uniform: bool, header: Header) -> Iterator[list[Any]]:
    """The header, then each row's values."""
    rows = iter(rows)
    if (first := next(rows, None)) is None:
        if names := header():
            yield list(names)
        return
    rows = chain([first], rows)
    if uniform:
        yield list(first)
        yield from ([row.get(column) for column in first] for row in rows)
        return
    # The last row may bring a new field, so the header has to wait for it.
    columns: Fields = {}
    with tempfile.TemporaryFile("w+", encoding="utf-8") as spool:
        for row in rows:
            columns.update(dict.fromkeys(row))
            spool.write(to_json(row) + "\n")
        spool.seek(0)
        yield list(columns)
        yield from ([row.get(column) for column in columns] for row in map(json.loads, spool))
