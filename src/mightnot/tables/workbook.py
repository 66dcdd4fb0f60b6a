"""Excel workbooks."""

import datetime
import re
import warnings
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import IO, Any
from zipfile import BadZipFile, ZipFile

from mightnot.errors import InputError
from mightnot.tables.columns import find_column, listed
from mightnot.tables.escaping import from_sheet
from mightnot.tables.grid import parse_grid
from mightnot.tables.header import GridRow, named_header, width
from mightnot.tables.records import MAX_ROW_CHARACTERS, SAMPLE_ROWS, Parsed, ReadOptions, too_long, warn

_ZERO_PADDED = re.compile("00+")
# XML may spell a character in ten bytes.
_LONGEST_ROW_BYTES = 11 * MAX_ROW_CHARACTERS


def parse_workbook(file: IO[bytes], options: ReadOptions, name: str) -> Parsed:
    _refuse_huge_rows(file, name)
    book = _open(file, name, values=True)
    title = _choose_sheet({sheet.title: sheet for sheet in book.worksheets}, options, name)
    rows = _rows(book[title], name, _formulas(file, title, name)) if title else iter(())
    parsed = parse_grid(rows, options, name, "row")
    others = [other for other in book.sheetnames if other != title]
    return parsed._replace(unread=f"its sheet(s) {listed(others)}") if others else parsed


def _refuse_huge_rows(file: IO[bytes], name: str) -> None:
    """openpyxl would hold such a row whole, and unpacking alone is far quicker than parsing."""
    with _readable(name), ZipFile(file) as archive:
        for part in filter(re.compile(r"(?i)xl/(worksheets/|sharedStrings)[^/]*\.xml").match, archive.namelist()):
            with archive.open(part) as stream:
                while len(block := stream.read(_LONGEST_ROW_BYTES)) == _LONGEST_ROW_BYTES:
                    if not any(end in block for end in (b"row>", b"si>", b"/>")):
                        raise too_long(f"a row of {name}")


def _open(file: IO[bytes], name: str, values: bool) -> Any:
    import openpyxl

    with _readable(name), warnings.catch_warnings():
        # openpyxl warns of styles and extensions that it would lose on saving.
        warnings.simplefilter("ignore")
        return openpyxl.load_workbook(file, read_only=True, data_only=values)


@contextmanager
def _readable(name: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (BadZipFile, zlib.error, KeyError, SyntaxError, ValueError, TypeError, OSError, EOFError):
        raise InputError(f"{name} is not a readable xlsx workbook; save it again as xlsx or CSV") from None


def _choose_sheet(sheets: dict[str, Any], options: ReadOptions, name: str) -> str | None:
    if options.sheet is not None:
        if title := find_column(options.sheet, list(sheets)):
            return title
        raise InputError(f"{name} has no sheet {options.sheet!r}; give --sheet one of {listed(list(sheets))}")
    samples = {
        title: sample
        for title, sheet in sheets.items()
        if sheet.sheet_state == "visible" and (sample := list(islice(_rows(sheet, name), SAMPLE_ROWS)))
    }
    named = [title for title, sample in samples.items() if named_header(sample, options) is not None]
    title = next(iter(named or samples), None)
    if len(samples) > 1:
        warn(f"{name} has the sheets {listed(list(sheets))}; reading only {title!r} (see --sheet)")
    return title


def _numbered(sheet: Any) -> Iterator[GridRow]:
    # Some programs record a wrong size, and openpyxl would stop there.
    sheet.reset_dimensions()
    return enumerate(sheet.iter_rows(), 1)


def _formulas(file: IO[bytes], title: str, name: str) -> Iterator[GridRow]:
    """openpyxl reads either values or formulas. This second pass starts only if a cell has no value."""
    yield from _numbered(_open(file, name, values=False)[title])


def _rows(sheet: Any, name: str, formulas: Iterable[GridRow] = ()) -> Iterator[GridRow]:
    """A program such as pandas saves any text that begins with "=" as a formula, and gives it no value."""
    warned = False
    with _readable(name):
        for number, row in _numbered(sheet):
            cells = [_shown(cell) for cell in row]
            if unfilled := [at for at, cell in enumerate(row) if _may_be_unrun(cell)]:
                written = next((found for place, found in formulas if place == number), row)
                for at in unfilled:
                    cells[at] = _shown(written[at])
                if not warned and any(cells[at] for at in unfilled):
                    warn(f"{name} row {number} has a formula that was never run, so it is read as text")
                    warned = True
            if width(cells):
                yield number, cells


def _may_be_unrun(cell: Any) -> bool:
    # A cell that is not stored has no row, and a formula that gave an empty text has a type of its own.
    return hasattr(cell, "row") and cell.value is None and cell.data_type == "n"


def _shown(cell: Any) -> Any:
    value = getattr(cell.value, "text", cell.value)  # an array formula is an object
    if value is None:
        return ""
    if isinstance(value, str):
        return from_sheet(value)
    if type(value) is int and _ZERO_PADDED.fullmatch(cell.number_format):
        return str(value).zfill(len(cell.number_format))
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return value.date()
    return value
