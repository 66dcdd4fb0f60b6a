"""An aim as people write it, in a table's cell or on the command line."""

import re
from collections.abc import Mapping
from typing import Any

from mightnot.errors import InputError
from mightnot.schema.rows import Offsets

_OFFSETS = re.compile(r"[\[(]?\s*(-?\d{1,18})\s*[:,]\s*(-?\d{1,18})\s*[\])]?")
_TIME = re.compile(r"(?:.*[ T])?\d+:\d\d:\d\d(?: ?[AP]M)?")


def written_aim(cell: Any) -> str | Offsets | None:
    """Words, or offsets as 4:9, [4, 9] or an object. An empty cell has no aim. Errors start as those of `at` do."""
    if isinstance(cell, Mapping) and {"start", "end"} <= cell.keys():
        cell = [cell["start"], cell["end"]]
    if cell is None or cell == []:
        return None
    if isinstance(cell, list | tuple) and [type(edge) for edge in cell] == [int, int]:
        return cell[0], cell[1]
    if not isinstance(cell, str):
        raise InputError(f"at {cell!r:.60} is neither a word nor offsets; give a verb of the text, or START:END")
    words = cell.strip()
    if found := _OFFSETS.fullmatch(words):
        return int(found[1]), int(found[2])
    if _TIME.fullmatch(words):
        raise InputError(f"at {words!r} is a time, which spreadsheets make of START:END; write [START, END]")
    return words or None
