"""Joining a result to its input row without losing either."""

from collections.abc import Sequence
from functools import lru_cache

from mightnot.tables.columns import fold
from mightnot.tables.records import Fields, warn

PREFIX = "mightnot_"
_CURE = "add --overwrite-columns to replace the input's"


class Merger:
    """`echoes` are the result fields that repeat the `text_columns`, in the same order."""

    def __init__(self, text_columns: Sequence[str], echoes: Sequence[str], overwrite: bool, cure: str = _CURE) -> None:
        self._cure = cure
        self._echoes = dict(zip(echoes, map(fold, text_columns), strict=False))
        self._overwrite = overwrite
        self._warned: set[str] = set()
        self._plan = lru_cache(maxsize=64)(self._names)

    def merge(self, fields: Fields, result: Fields) -> Fields:
        names = self._plan(tuple(fields), tuple(result))
        return dict(zip(names, (*fields.values(), *result.values()), strict=True))

    def _names(self, columns: tuple[str, ...], results: tuple[str, ...]) -> list[str]:
        """The output name of each column and then of each result; a repeated name keeps the result."""
        kept = list(columns)
        folded = [fold(column) for column in columns]
        added, moved = [], []
        for field in results:
            name = field
            if fold(field) in folded:
                if self._overwrite or self._echoes.get(field) == fold(field):
                    kept[columns.index(field) if field in columns else folded.index(fold(field))] = field
                else:
                    while fold(name) in folded:
                        name = PREFIX + name
                    moved.append(name)
            added.append(name)
        if not self._warned.issuperset(moved):
            self._warned.update(moved)
            warn(f"the input has columns named like results, which therefore go to {', '.join(moved)}; {self._cure}")
        return kept + added
