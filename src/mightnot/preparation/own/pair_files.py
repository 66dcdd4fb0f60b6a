"""Telling a file of texts and their rewrites from others, and reading its cells."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import get_args

from mightnot.errors import InputError
from mightnot.model.records import Status
from mightnot.preparation.own.entries import Entry
from mightnot.preparation.own.labels import MISSING_CELLS
from mightnot.schema.factors import NEGATION, UNCERTAINTY
from mightnot.schema.moves import Move
from mightnot.tables.columns import find_column, fold
from mightnot.tables.records import warn

REFUSED = "REFUSED"
REWRITE_NAMES = ("rewrite", "rewrites", "rewritten", "rewritten text", "rewritten sentence", "rewrite text")
DIRECTIONS = {
    "negated": Move(NEGATION.name, 1),
    "affirmed": Move(NEGATION.name, 0),
    "uncertain": Move(UNCERTAINTY.name, 1),
    "certain": Move(UNCERTAINTY.name, 0),
}
_SPELLINGS = {
    "negated": ("negate", "negative", "add negation"),
    "affirmed": ("affirm", "affirmative", "positive", "remove negation"),
    "uncertain": ("hedge", "hedged", "add hedge", "add uncertainty"),
    "certain": ("unhedge", "unhedged", "remove hedge", "remove uncertainty"),
}
_DIRECTION_OF = {fold(spelling): name for name, others in _SPELLINGS.items() for spelling in (name, *others)}
_WORD = re.compile(r"\w+")


@dataclass(frozen=True)
class PairCells:
    """What one row says beside its text, as it is spelled. A missing cell is empty."""

    rewrite: str
    direction: str
    at: str

    @property
    def is_refusal(self) -> bool:
        return fold(unicodedata.normalize("NFKC", self.rewrite).rstrip(".")) == fold(REFUSED)

    def move(self, place: str) -> Move | None:
        if not self.direction:
            return None
        if name := _DIRECTION_OF.get(fold(unicodedata.normalize("NFKC", self.direction).rstrip("."))):
            return DIRECTIONS[name]
        raise InputError(f"{place}: {self.direction!r:.40} is not a direction; use one of {', '.join(DIRECTIONS)}")


def pair_cells(entry: Entry) -> PairCells:
    return PairCells(_cell(entry, *REWRITE_NAMES), _cell(entry, "direction"), _cell(entry, "at"))


def _cell(entry: Entry, *names: str) -> str:
    column = next(filter(None, (find_column(name, list(entry.others)) for name in names)), None)
    cell = "" if column is None or entry.others[column] is None else str(entry.others[column]).strip()
    return "" if cell.casefold() in MISSING_CELLS else cell


def are_pairs(entries: Sequence[Entry], without_labels: Collection[str]) -> bool:
    """Pairs are learned in a run of their own, so every file must hold them, and none may have a label column."""
    by_file = defaultdict(list)
    for entry in entries:
        by_file[entry.file].append(entry)
    held = [file for file, own in by_file.items() if _hold_pairs(own)]
    if len(held) == len(by_file) and all(file in without_labels for file in held):
        return True
    for file in held:
        warn(
            f"the rewrites in {file} are not learned beside labels or other text; "
            "to learn them, prepare a file of texts and rewrites on its own"
        )
    return False


def _hold_pairs(entries: Sequence[Entry]) -> bool:
    """The name does not tell: a column of yes and no may be called rewrite. So most rows must bear it out."""
    if any(entry.lessons for entry in entries):
        return True
    filled = [(entry, cells) for entry in entries if (cells := pair_cells(entry)).rewrite]
    if 2 * sum(cells.is_refusal or _are_alike(entry.text, cells.rewrite) for entry, cells in filled) <= len(filled):
        if 2 * sum(" " in cells.rewrite for _, cells in filled) > len(filled):
            warn(f"most rewrites in {entries[0].file} are unlike their texts, so none is learned; check --column")
        return False
    if all(map(_is_output_of_rewrite, entries)):
        warn(f"{entries[0].file} is the output of rewrite; to learn from its pairs, remove its column status")
        return False
    return True


def _are_alike(text: str, rewrite: str) -> bool:
    old, new = (set(_WORD.findall(side.casefold())) for side in (text, rewrite))
    return 2 * len(old & new) >= min(len(old), len(new)) > 0 and len(new) > 1


def _is_output_of_rewrite(entry: Entry) -> bool:
    return any(fold(name).endswith("status") and cell in get_args(Status) for name, cell in entry.others.items())
