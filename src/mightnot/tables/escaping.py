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
_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@＝＋－＠]")
_HARMLESS = re.compile(r"\s*[+-](\d[\d.,]*([eE][+-]?\d+)?%?|\.\d+)?\s*")


def printable(text: str, keep_layout: bool = False) -> str:
    """Spell out control characters as escapes; `keep_layout` spares tabs and line breaks."""
    return (_CONTROL_BUT_LAYOUT if keep_layout else _CONTROL).sub(lambda found: ascii(found[0])[1:-1], text)


def defused(cell: str) -> str:
    """Put an apostrophe before what a spreadsheet would run as a formula. Signed numbers stay."""
    return f"'{cell}" if _FORMULA.match(cell) and not _HARMLESS.fullmatch(cell) else cell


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
