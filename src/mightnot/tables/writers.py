"""Writing rows of results, as they come."""

import csv
import datetime
import errno
import json
import os
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import Any, TextIO
from zipfile import ZIP_DEFLATED, ZipFile

from mightnot.errors import InputError
from mightnot.files import output_path
from mightnot.tables.escaping import defused, printable, to_cell, to_json, to_sheet
from mightnot.tables.records import Fields

_SHEET_ROWS, _SHEET_COLUMNS, _SHEET_CELL_CHARACTERS = 1_048_576, 16_384, 32_767
# Gives the column names of a table that turns out to have no rows.
Header = Callable[[], list[str]]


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
    from openpyxl.writer.excel import ExcelWriter

    book = Workbook(write_only=True)
    sheet = book.create_sheet("results")
    with output_path(path) as scratch, ZipFile(scratch, "w", ZIP_DEFLATED) as archive:
        try:
            for number, values in enumerate(_grid(rows, uniform, header), 1):
                if number > _SHEET_ROWS or len(values) > _SHEET_COLUMNS:
                    limit = f"{_SHEET_ROWS:,} rows and {_SHEET_COLUMNS:,} columns"
                    raise InputError(f"a sheet holds at most {limit}; write CSV instead")
                sheet.append([_sheet_cell(sheet, value, number) for value in values])
            ExcelWriter(book, archive).write_data()
        except Exception as error:
            # With lxml installed, a failed write is reported as "IO_ENOSPC" in an error of lxml's own.
            if code := getattr(errno, str(error).removeprefix("IO_"), None):
                raise OSError(code, os.strerror(code)) from None
            raise
        finally:
            with suppress(Exception):  # Left open after an error, it would fail again as Python exits.
                sheet.close()


def _sheet_has_type_for(value: Any) -> bool:
    """A sheet keeps 15 digits of a number, no time zone and no date before 1900. Such values go in as text."""
    if isinstance(value, datetime.date | datetime.time):
        return getattr(value, "tzinfo", None) is None and getattr(value, "year", 1900) >= 1900
    if isinstance(value, int | float):
        return abs(value) < 1e15
    return value is None or isinstance(value, datetime.timedelta)


def _sheet_cell(sheet: Any, value: Any, number: int) -> Any:
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.cell.rich_text import CellRichText

    if _sheet_has_type_for(value):
        return value
    runs = to_sheet(to_cell(value))
    if not _fits(runs):
        raise InputError(f"row {number} has a cell too long for a sheet; write CSV or JSON Lines instead")
    cell = WriteOnlyCell(sheet, CellRichText(runs) if len(runs) > 1 else runs[0])
    cell.data_type = "s"  # Never a formula.
    return cell


def _fits(runs: Iterable[str]) -> bool:
    return sum(map(len, runs)) <= _SHEET_CELL_CHARACTERS


def fits_a_sheet(value: Any) -> bool:
    return _fits(to_sheet(to_cell(value)))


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
