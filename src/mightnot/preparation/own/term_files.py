"""Telling a file of terms and their statuses from others, and reading its cells."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from mightnot.errors import InputError
from mightnot.preparation.own.labels import MISSING_CELLS
from mightnot.schema.rows import Offsets
from mightnot.schema.word_labels import TermStatus
from mightnot.tables.columns import find_column, fold
from mightnot.tables.records import Record, warn
from mightnot.text.terms import TermFinder

_COLUMN_NAMES = {
    "term": ("term", "concept", "finding", "entity", "mention"),
    "status": ("status", "assertion", "term status", "assertion status"),
    "start": ("start", "begin", "start char", "start offset"),
    "end": ("end", "stop", "end char", "end offset"),
}
# Not yes and no, nor 1 and 0: they may answer "present?" as well as "negated?".
_SPELLINGS: dict[TermStatus, tuple[str, ...]] = {
    "present": ("affirmed", "affirmative", "asserted", "positive", "confirmed", "not negated"),
    "absent": ("negated", "negative", "denied", "ruled out", "not present"),
    "possible": ("uncertain", "probable", "suspected", "hedged", "speculated", "speculative"),
    "hypothetical": ("conditional",),
}
_STATUS_OF = {fold(spelling): status for status, others in _SPELLINGS.items() for spelling in (status, *others)}
_WHOLE_NUMBER = re.compile(r"([0-9]{1,9})(?:[.,]0+)?")
_finder = lru_cache(maxsize=1024)(TermFinder)


@dataclass(frozen=True)
class TermCells:
    """What one row says, as it is spelled. A missing cell is empty."""

    text: str
    place: str
    term: str
    status: str
    start: str
    end: str

    def known_status(self) -> TermStatus | None:
        return _STATUS_OF.get(fold(self.status.rstrip(".")))

    def status_fault(self) -> str:
        return f"{self.place}: {self.status!r:.40} is not a status; use one of {', '.join(_SPELLINGS)}"

    def mentions(self) -> list[Offsets]:
        return [(start, end) for start, end, _ in _finder(self.term).find(self.text)] if self.term else []

    def is_in_text(self) -> bool:
        has_offsets = all(map(_WHOLE_NUMBER.fullmatch, (self.start, self.end)))
        return bool(self.mentions() or (has_offsets and self.places()))

    def places(self) -> list[Offsets]:
        """Where the term may be meant. Offsets choose among its mentions, or stand for a term in other words."""
        mentions, start, end = self.mentions(), self._offset(self.start), self._offset(self.end)
        if start is not None and end is not None and self._are_whole_words(start, end):
            if not mentions or any(a < end and start < b for a, b in mentions):
                return [(start, end)]
            return []
        return [mention for mention in mentions if mention[0] == start] or mentions

    def _offset(self, cell: str) -> int | None:
        if found := _WHOLE_NUMBER.fullmatch(cell):
            return int(found[1])
        if cell:
            raise InputError(f"{self.place}: {cell!r:.40} is no offset; count characters from 0, or rename the column")
        return None

    def _are_whole_words(self, start: int, end: int) -> bool:
        words = self.text[start:end]
        cuts_word = any(0 < at < len(self.text) and self.text[at - 1 : at + 1].isalnum() for at in (start, end))
        return bool(words) and end <= len(self.text) and words == words.strip() and not cuts_word


class TermColumns:
    """`by_role` maps term, status, start and end to their columns, for those that the file has."""

    def __init__(self, columns: Sequence[str]) -> None:
        found = {role: [find_column(name, columns) for name in names] for role, names in _COLUMN_NAMES.items()}
        self.by_role = {role: next(filter(None, hits)) for role, hits in found.items() if any(hits)}
        roles = self.by_role.keys()
        self.are_named = {"term", "status"} <= roles or {"start", "end", "status"} <= roles

    def cells(self, record: Record) -> TermCells:
        cells = dict.fromkeys(_COLUMN_NAMES, "")
        for role, column in self.by_role.items():
            cell = "" if record.fields.get(column) is None else str(record.fields[column]).strip()
            # A term stays as it is: "Na" is sodium.
            plain = "" if cell.casefold() in MISSING_CELLS else unicodedata.normalize("NFKC", cell)
            cells[role] = cell if role == "term" else plain
        return TermCells(record.texts[0], record.place, **cells)

    def hold_terms(self, records: Sequence[Record]) -> bool:
        """The names do not tell: an attendance list has a term and a status too. So most rows must bear them out."""
        filled = [cells for cells in map(self.cells, records) if cells.status and self.are_named]
        located = [cells for cells in filled if cells.is_in_text()]
        if 2 * sum(cells.known_status() is not None for cells in located) > len(filled):
            return True
        if "term" in self.by_role and (fault := _why_no_terms(filled, located)):
            warn(f"no term is read from this file, because of {fault}")
        return False


def _why_no_terms(filled: Sequence[TermCells], located: Sequence[TermCells]) -> str | None:
    """None if neither the terms nor the statuses look like ours."""
    unknown = [cells for cells in filled if not cells.known_status()]
    if 2 * len(located) > len(filled):
        return unknown[0].status_fault()
    if 2 * len(unknown) < len(filled):
        lost = next(cells for cells in filled if not cells.mentions())
        return f"{lost.place}: {lost.term!r:.40} is not in its text; spell terms as the texts do, or give start and end"
    return None
