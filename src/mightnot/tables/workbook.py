"""Excel workbooks."""

import datetime
import re
import warnings
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import IO, Any
from zipfile import BadZipFile

import openpyxl
from openpyxl.utils.escape import unescape

from mightnot.errors import InputError
from mightnot.tables.columns import find_column
from mightnot.tables.grid import GridRow, named_header, parse_grid, width
from mightnot.tables.records import SAMPLE_ROWS, Parsed, ReadOptions, warn

_ZERO_PADDED = re.compile("00+")


def parse_workbook(file: IO[bytes], options: ReadOptions, name: str) -> Parsed:
    with _readable(name), warnings.catch_warnings():
        # openpyxl warns of styles and extensions that it would lose on saving.
        warnings.simplefilter("ignore")
        book = openpyxl.load_workbook(file, read_only=True, data_only=True)
    sheets = {sheet.title: sheet for sheet in book.worksheets}
    title = _choose_sheet(sheets, options, name)
    return parse_grid(_rows(sheets[title], name) if title else iter(()), options, name, "row")


@contextmanager
def _readable(name: str) -> Iterator[None]:
    try:
        yield
    except (BadZipFile, zlib.error, KeyError, SyntaxError, ValueError, TypeError, OSError, EOFError):
        raise InputError(f"{name} is not a readable xlsx workbook; save it again as xlsx or CSV") from None


def _choose_sheet(sheets: dict[str, Any], options: ReadOptions, name: str) -> str | None:
    listed = ", ".join(map(repr, sheets))
    if options.sheet is not None:
        if title := find_column(options.sheet, list(sheets)):
            return title
        raise InputError(f"{name} has no sheet {options.sheet!r}; give --sheet one of {listed}")
    samples = {
        title: sample
        for title, sheet in sheets.items()
        if sheet.sheet_state == "visible" and (sample := list(islice(_rows(sheet, name), SAMPLE_ROWS)))
    }
    named = [title for title, sample in samples.items() if named_header(sample, options) is not None]
    title = next(iter(named or samples), None)
    if len(samples) > 1:
        warn(f"{name} has the sheets {listed}; reading only {title!r} (see --sheet)")
    return title


def _rows(sheet: Any, name: str) -> Iterator[GridRow]:
    # Some programs record a wrong size, and openpyxl would stop there.
    sheet.reset_dimensions()
    with _readable(name):
        for number, row in enumerate(sheet.iter_rows(), 1):
            cells = [_shown(cell) for cell in row]
            if width(cells):
                yield number, cells


def _shown(cell: Any) -> Any:
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, str):
        return unescape(value)
    if type(value) is int and _ZERO_PADDED.fullmatch(cell.number_format):
        return str(value).zfill(len(cell.number_format))
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return value.date()
    return value
