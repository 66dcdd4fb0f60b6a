"""A list of results that can become a table."""

import operator
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import TYPE_CHECKING, Any, TypeVar

from mightnot.errors import InputError, needs_extra
from mightnot.model.records import Analysis, Comparison, Evidence, Finding, Hit, Rewrite, SentenceAnalysis
from mightnot.schema.factors import Factor
from mightnot.schema.rows import Cue

if TYPE_CHECKING:
    import pandas

Item = TypeVar("Item")
Result = TypeVar("Result", bound=Analysis | Rewrite | Comparison | Finding | Hit)

# A specimen has every field filled, so a table's columns and types never depend on the rows at hand.
REWRITE_SPECIMEN = Rewrite("", "", "changed", "", [""], 0.0)
_EVIDENCE_SPECIMEN = Evidence((0, 0), (0, 0))
COMPARISON_SPECIMEN = Comparison("", "", 0.0, 0.0, True, True, "agrees", [_EVIDENCE_SPECIMEN])
HIT_SPECIMEN = Hit(0, "", 0.0, "agrees", [_EVIDENCE_SPECIMEN])
_CUE_SPECIMEN = Cue("", 0, 0, "", "", [(0, 0)], [(0, 0)])
FINDING_SPECIMEN = Finding("", 0, 0, "present", 0.0, 0.0, [_CUE_SPECIMEN], "")
# pandas' own bool and int cannot hold an empty text's missing label.
_DTYPES = {bool: "boolean", int: "Int64", float: "float64", str: "string"}


def analysis_specimen(factors: Sequence[Factor], hedged: bool = False, certainty: bool = False) -> Analysis:
    shares = {factor.name: 0.0 if factor.binary else dict.fromkeys(factor.classes, 0.0) for factor in factors}
    labels: dict[str, Any] = {factor.field: factor.classes[0] for factor in factors}
    hedging: dict[str, Any] = ({"hedged": False} if hedged else {}) | ({"certainty": 0.0} if certainty else {})
    return Analysis("", shares, labels, [_CUE_SPECIMEN], [SentenceAnalysis("", 0, 0, shares, labels, hedging)], hedging)


class _ForEachText(list[Item]):
    """A list with one item for each text, which remembers the index of a Series of texts."""

    def __init__(self, items: Iterable[Item] = (), index: Any = None) -> None:
        super().__init__(items)
        self._index = index
        self._indexed: tuple[Item, ...] = () if index is None else tuple(self)

    def _require_lined_up(self) -> None:
        if self._index is not None and not (
            len(self) == len(self._indexed) and all(map(operator.is_, self, self._indexed))
        ):
            raise InputError(
                "these results no longer line up with their Series; call to_frame before changing the list"
            )


class Results(_ForEachText[Result]):
    """A list of results, in order."""

    def __init__(self, results: Iterable[Result] = (), specimen: Result | None = None, index: Any = None) -> None:
        super().__init__(results, index)
        self._specimen: Result | None = specimen

    def to_frame(self) -> "pandas.DataFrame":
        """A column for each field of `to_dict`. If a Series went in, the frame has its index."""
        with needs_extra("pandas", "to_frame"):
            import pandas

        self._require_lined_up()
        rows = [result.to_dict() for result in self]
        fields = self._specimen.to_dict() if self._specimen else rows[0] if rows else {}
        frame = pandas.DataFrame(
            {
                name: pandas.Series([row[name] for row in rows], dtype=_DTYPES.get(type(value), object))
                for name, value in fields.items()
            }
        )
        return frame if self._index is None else frame.set_axis(self._index)


class Assessments(_ForEachText[Results[Finding]]):
    """A list with the findings of each text, in order."""

    def to_frame(self) -> "pandas.DataFrame":
        """A row for each finding. Its index is its text's: in the Series that went in, or else in the list."""
        self._require_lined_up()
        frame = Results(chain(*self), FINDING_SPECIMEN).to_frame()
        places = [at for at, findings in enumerate(self) for _ in findings]
        return frame.set_axis(places if self._index is None else self._index.take(places))
