"""JSON arrays and JSON Lines, one value at a time."""

import json
import re
from collections.abc import Iterator
from typing import Any

from mightnot.errors import InputError
from mightnot.tables.columns import is_text_name
from mightnot.tables.records import MAX_ROW_CHARACTERS, Fields, ReadOptions, too_long

JSON_START = re.compile(r'\s*(\[\s*(\{|"|\]\s*$)|\{\s*")')
_SPACE = re.compile(r"[\s\x1a]*")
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
            raise too_long(f"{self._name} line {line}") from None
        except (ValueError, RecursionError):
            raise self.broken("a value is too large or too deeply nested") from None
        if end - start > MAX_ROW_CHARACTERS:
            raise too_long(f"{self._name} line {line}")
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


def json_rows(pieces: Iterator[str], options: ReadOptions, name: str) -> Iterator[tuple[int, Fields]]:
    for line, value in _values(_Cursor(pieces, name), options):
        if isinstance(value, dict):
            yield line, value
        elif value is None or isinstance(value, str):
            yield line, {"text": value}
        else:
            raise InputError(f'{name} line {line} is not an object or a string; write it as {{"text": "…"}}')


def _values(cursor: _Cursor, options: ReadOptions) -> Iterator[tuple[int, Any]]:
    first = True
    while cursor.peek():
        if first and cursor.take("["):
            while not cursor.take("]"):
                yield cursor.value()
                if not cursor.take(",") and cursor.peek() != "]":
                    raise cursor.broken("a comma or the closing bracket is missing")
        else:
            line, value = cursor.value()
            alone = first and not cursor.peek()
            for row in _unwrapped(value, options) if alone else [value]:
                yield line, row
        first = False


def _unwrapped(value: Any, options: ReadOptions) -> list[Any]:
    """The rows of a file that is one object: a row, columns as pandas writes them, or a wrapped list."""
    if not isinstance(value, dict):
        return [value]
    texts = [cell for key, cell in value.items() if is_text_name(key, options)]
    if any(isinstance(cell, str) for cell in texts):
        return [value]
    if texts and all(isinstance(cells, dict) for cells in value.values()):
        labels = dict.fromkeys(label for cells in value.values() for label in cells)
        return [{key: cells.get(label) for key, cells in value.items()} for label in labels]
    lists = [cells for cells in value.values() if isinstance(cells, list)]
    if len(lists) == len(value) > 1 and len(set(map(len, lists))) == 1 and texts:
        return [dict(zip(value, cells, strict=True)) for cells in zip(*lists, strict=True)]
    if len(lists) == 1 and (texts or len(value) == 1 or all(isinstance(row, dict) for row in lists[0])):
        return lists[0]
    return [value]
