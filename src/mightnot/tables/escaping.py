"""Keeping users' text as text in terminals, spreadsheets and JSON."""

import base64
import datetime
import json
import re
from typing import Any

# C1 controls, line separators, marks that reorder text, and halves of surrogate pairs.
_BEYOND_C0 = "\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff"
_CONTROL = re.compile(f"[\x00-\x1f{_BEYOND_C0}]")
_CONTROL_BUT_LAYOUT = re.compile(f"(?!\r\n)[\x00-\x08\x0b-\x1f{_BEYOND_C0}]")
_RAW_IN_JSON = re.compile(f"[{_BEYOND_C0}]")
# In a sheet, "_x000D_" is a carriage return. Only these characters need such an escape, and openpyxl has already
# taken the guard off a literal "_x0020_", so the others are read as they stand.
_SHEET_CODE = "(?i:00[01][0-9a-f]|005f|d[89a-f][0-9a-f]{2}|fff[ef])"
_SHEET_ESCAPE = re.compile(f"_x({_SHEET_CODE})_")
_NEEDS_SHEET_ESCAPE = re.compile(f"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x{_SHEET_CODE})")
_INSIDE_FALSE_ESCAPE = re.compile(f"(?<=_)(?=x(?!{_SHEET_CODE})[0-9A-Fa-f]{{4}})")
_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@＝＋－＠]")
_HARMLESS = re.compile(r"\s*[+-](\d[\d.,]*([eE][+-]?\d+)?%?|\.\d+)?\s*")


def printable(text: str, keep_layout: bool = False) -> str:
    """Spell out control characters as escapes; `keep_layout` spares tabs and line breaks."""
    return (_CONTROL_BUT_LAYOUT if keep_layout else _CONTROL).sub(lambda found: ascii(found[0])[1:-1], text)


def defused(cell: str) -> str:
    """Put an apostrophe before what a spreadsheet would run as a formula. Signed numbers stay."""
    return f"'{cell}" if _FORMULA.match(cell) and not _HARMLESS.fullmatch(cell) else cell


def from_sheet(text: str) -> str:
    return _SHEET_ESCAPE.sub(lambda found: chr(int(found[1], 16)), text)


def to_sheet(text: str) -> list[str]:
    """A cell's runs of text. Cut in two, "_x0020_" stays as it is in Excel and pandas alike."""
    runs = _INSIDE_FALSE_ESCAPE.split(text)
    return [_NEEDS_SHEET_ESCAPE.sub(lambda found: f"_x{ord(found[0]):04X}_", run) for run in runs]


def _plain(value: object) -> str:
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    return base64.b64encode(value).decode() if isinstance(value, bytes) else str(value)


_ENCODER = json.JSONEncoder(ensure_ascii=False, allow_nan=False, default=_plain)


def to_json(value: Any) -> str:
    """One line of strict JSON that is safe to show in a terminal."""
    try:
        text = _ENCODER.encode(value)
    except ValueError:
        # JSON has no NaN or infinity, but Parquet has.
        text = _ENCODER.encode(json.loads(json.dumps(value, default=_plain), parse_constant=lambda _: None))
    return _RAW_IN_JSON.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def to_cell(value: Any) -> str:
    if value is None:
        return ""
    return to_json(value) if isinstance(value, bool | list | tuple | dict) else _plain(value)
