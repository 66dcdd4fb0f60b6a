"""JSON arrays and JSON Lines, one value at a time."""

import json
import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from mightnot.errors import InputError
from mightnot.tables.columns import is_text_name, listed
from mightnot.tables.header import is_wordy
from mightnot.tables.records import MAX_ROW_CHARACTERS, Fields, Parsed, ReadOptions, too_long

_START = re.compile(r'\s*(\[\s*(\{|"|\]\s*$)|\{\s*")')
_SPACE = re.compile(r"[\s\x1a]*")
_WRAPPERS = ("data", "rows", "records", "results", "items")
_SHORTER_ROWS = 'split it into rows, as pandas does with to_json(orient="records", lines=True)'
# pandas and Python write NaN for a missing value.
_DECODER = json.JSONDecoder(parse_constant=lambda _: None)


class _Cursor:
    """A window on the text that always holds one longest row. Streaming parsers give no line numbers."""

    def __init__(self, pieces: Iterator[str], name: str) -> None:
        self._pieces, self._name = pieces, name
        self._text, self._at, self._ended = "", 0, False
        self.line = 1

    def peek(self) -> str:
        """Skip spaces and return the next character, or "" at the end."""
        while True:
            self._fill()
            space = _SPACE.match(self._text, self._at)
            if not space or space.end() == self._at:
                return self._text[self._at : self._at + 1]
            self._move(space.end())

    def take(self, character: str) -> bool:
        found = self.peek() == character
        self._at += found
        return found

    def value(self) -> tuple[int, Any]:
        self.peek()
        line, start = self.line, self._at
        try:
            value, end = _DECODER.raw_decode(self._text, start)
        except json.JSONDecodeError as error:
            cut = not self._ended and error.msg.startswith("Unterminated")
            if not cut and error.pos - start < MAX_ROW_CHARACTERS:
                raise self.broken(error.msg.removesuffix(" at").removesuffix(" starting")) from None
            end = len(self._text)
        except (ValueError, RecursionError):
            raise self.broken("a value is too large or too deeply nested") from None
        if end - start > MAX_ROW_CHARACTERS:
            raise too_long(f"{self._name} line {line}", _SHORTER_ROWS)
        self._move(end)
        return line, value

    def broken(self, why: str) -> InputError:
        return InputError(f"{self._name} line {self.line} is not valid JSON ({why}); mend or remove that row")

    def _move(self, end: int) -> None:
        self.line += self._text.count("\n", self._at, end)
        self._at = end

    def _fill(self) -> None:
        size = len(self._text) - self._at
        if self._ended or size > MAX_ROW_CHARACTERS:
            return
        parts = [self._text[self._at :]]
        for piece in self._pieces:
            parts.append(piece)
            size += len(piece)
            if size > 2 * MAX_ROW_CHARACTERS:
                break
        else:
            self._ended = True
        self._text, self._at = "".join(parts), 0


def looks_like_json(head: str, suffix: str) -> bool:
    """Not if it merely opens with a bracket, as '["Laughs"] It works.' does."""
    if not _START.match(head):
        return False
    try:
        value, end = _DECODER.raw_decode(head := head.strip())
    except (ValueError, RecursionError) as error:
        return not suffix or head[0] == "{" or len(head) > MAX_ROW_CHARACTERS or getattr(error, "lineno", 1) > 1
    rest = head[end:] if isinstance(value, list) else head[end:].partition("\n")[0]
    return rest.lstrip()[:1] in "{,\x1a"


def parse_json(pieces: Iterator[str], options: ReadOptions, name: str, one_per_line: bool) -> Parsed:
    cursor = _Cursor(pieces, name)
    is_object, values, unread = cursor.peek() == "{", _values(cursor), ""
    first = list(islice(values, 1))
    if is_object and not cursor.peek():
        rows, unread = _unwrapped(first[0][1], options, name, one_per_line)
        first = [(first[0][0], row) for row in rows]
    return Parsed(None, ((line, _fields(row, name, line)) for line, row in chain(first, values)), unread=unread)


def _fields(value: Any, name: str, line: int) -> Fields:
    if not isinstance(value, dict | str | None):
        raise InputError(f'{name} line {line} is not an object or a string; write it as {{"text": "…"}}')
    return value if isinstance(value, dict) else {"text": value}


def _values(cursor: _Cursor) -> Iterator[tuple[int, Any]]:
    if cursor.take("["):
        while not cursor.take("]"):
            yield cursor.value()
            if not cursor.take(",") and cursor.peek() != "]":
                raise cursor.broken("a comma or the closing bracket is missing")
    while cursor.peek():
        yield cursor.value()


def _unwrapped(value: Fields, options: ReadOptions, name: str, one_per_line: bool) -> tuple[list[Any], str]:
    """The rows of a lone object (a row, columns as pandas writes them, or a wrapped list), and what else it holds."""
    named = [key for key in value if is_text_name(key, options)]
    if named and all(isinstance(cells, dict) for cells in value.values()):
        labels = dict.fromkeys(label for cells in value.values() for label in cells)
        return [{key: cells.get(label) for key, cells in value.items()} for label in labels], ""
    lists = {key: cells for key, cells in value.items() if isinstance(cells, list)}
    if named and len(lists) == len(value) > 1 and len(set(map(len, lists.values()))) == 1:
        return [dict(zip(value, cells, strict=True)) for cells in zip(*lists.values(), strict=True)], ""
    own = _text_keys(value, options)
    nested = [key for key, rows in lists.items() if key in named or any(_text_keys(row, options) for row in rows)]
    # A server's reply has a "message" beside its rows.
    if own and (one_per_line or options.columns or not nested or set(own) & set(named) - {"message"}):
        return [value], ""
    nested = nested or [key for key, rows in lists.items() if len(value) == 1 or key in _WRAPPERS]
    if len(nested) > 1 or (nested and nested[0] not in _WRAPPERS and any(is_wordy(value[key]) for key in own)):
        cure = "give --column for the one row, or save the list as a file of its own"
        raise InputError(f"{name} may be one row, or hold its rows in {listed(nested)}; {cure}")
    return (lists[nested[0]], f"what is outside {nested[0]!r}" * (len(value) > 1)) if nested else ([value], "")


def _text_keys(row: Any, options: ReadOptions) -> list[str]:
    cells = row.items() if isinstance(row, dict) else [("", row)]
    texts = ((key, cell) for key, cell in cells if isinstance(cell, str))
    return [key for key, cell in texts if is_text_name(key, options) or (is_wordy(cell) and not options.columns)]
