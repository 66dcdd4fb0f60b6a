"""The file that `--read-as` names."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from mightnot.errors import InputError
from mightnot.tables.reader import open_table
from mightnot.tables.records import ReadOptions
from mightnot.text.lexicon import word_set

# A header left in would be a rule: every "short" would be read as "long".
_FIRST_HEADERS = word_set("abbr abbrev abbreviation acronym from key short shorthand term text word written")
_CURE = "give --read-as two columns, with rows such as w/o,without, and quote a cell that holds a comma"


def read_shorthand(path: Path) -> dict[str, str]:
    """A JSON object, or a table whose two columns hold the shorthand and its words."""
    if path.suffix.lower() == ".json":
        return _json_object(path)
    readings: dict[str, str] = {}
    for index, (place, cells) in enumerate(_rows(path)):
        if len(cells) != 2:
            raise InputError(f"{place} has {len(cells)} cell(s); {_CURE}")
        short, words = cells
        is_header = index == 0 and re.split("[ _]", short.lower())[0] in _FIRST_HEADERS
        if not is_header and (earlier := readings.setdefault(short, words)) != words:
            raise InputError(f"{place} reads {short!r} as {words!r}, and an earlier row as {earlier!r}; keep one")
    return readings


def _rows(path: Path) -> Iterator[tuple[str, list[str]]]:
    with open_table(path, ReadOptions(("column_1",), header=False)) as table:
        for record in table.records:
            if cells := [text for cell in record.fields.values() if cell is not None and (text := str(cell).strip())]:
                yield record.place, cells


def _json_object(path: Path) -> dict[str, str]:
    try:
        readings = json.loads(path.read_bytes())
    except ValueError:
        readings = None
    if not isinstance(readings, dict):
        raise InputError(f'{path} is not a JSON object; write it as {{"w/o": "without"}}')
    return readings
