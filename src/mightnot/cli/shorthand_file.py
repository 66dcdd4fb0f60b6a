"""The file that `--read-as` names."""

import json
import operator
import re
from collections.abc import Iterator
from itertools import dropwhile, takewhile
from pathlib import Path

from mightnot.errors import InputError
from mightnot.tables.reader import open_table
from mightnot.tables.records import ReadOptions
from mightnot.text.lexicon import word_set

# A header left in would be a rule: every "short" would be read as "long".
_SHORTHAND_HEADERS = word_set("abbr abbrev abbreviation acronym from key short shorthand term text word written")
_CURE = "give --read-as two columns, with rows such as w/o,without"


def read_shorthand(path: Path) -> dict[str, str]:
    """A JSON object, or a table whose first two columns hold the shorthand and its words."""
    if not (readings := _json_object(path) if path.suffix.lower() == ".json" else _table(path)):
        raise InputError(f"{path} has no shorthand; {_CURE}")
    return readings


def _table(path: Path) -> dict[str, str]:
    readings: dict[str, str] = {}
    width = 2
    for index, (place, cells) in enumerate(_rows(path)):
        names = [re.split("[ _]", cell.lower())[0] for cell in cells]
        if index == 0 and len(cells) > 1 and names[1] in ("abbreviation", "shorthand"):
            raise InputError(f"{place} has the shorthand after {cells[0]!r}; make it the first column")
        if index == 0 and len(cells) > 1 and names[0] in _SHORTHAND_HEADERS:
            width = len(cells)
        elif not 2 <= len(cells) <= width:
            raise InputError(f"{place} has {len(cells)} cell(s); {_CURE}, and quote a cell that holds a comma")
        elif (earlier := readings.setdefault(cells[0], cells[1])) != cells[1]:
            raise InputError(f"{place} reads {cells[0]!r} as {cells[1]!r}, and an earlier row as {earlier!r}; keep one")
    return readings


def _rows(path: Path) -> Iterator[tuple[str, list[str]]]:
    with open_table(path, ReadOptions(("column_1",), header=False)) as table:
        for record in table.records:
            cells = ["" if cell is None else str(cell).strip() for cell in record.fields.values()]
            # The reader takes "w/o, without" for a line of prose.
            if len(cells) == 1:
                cells = [cell.strip('" ') for cell in re.split("[,;=]", cells[0], maxsplit=1)]
            if any(cells):
                yield record.place, list(takewhile(bool, dropwhile(operator.not_, cells)))


def _json_object(path: Path) -> dict[str, str]:
    try:
        readings = json.loads(path.read_bytes())
    except ValueError:
        readings = None
    if not isinstance(readings, dict):
        raise InputError(f'{path} is not a JSON object; write it as {{"w/o": "without"}}')
    return readings
