"""A list of results that can become a table."""

import operator
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

from mightnot.errors import InputError, needs_extra
from mightnot.model.records import Analysis, Comparison, Rewrite, SentenceAnalysis
from mightnot.schema.factors import Factor
from mightnot.schema.rows import Cue

if TYPE_CHECKING:
    import pandas

Result = TypeVar("Result", bound=Analysis | Rewrite | Comparison)

# A specimen has every field filled, so a table's columns and types never depend on the rows at hand.
REWRITE_SPECIMEN = Rewrite("", "", "changed", "", [""])
COMPARISON_SPECIMEN = Comparison("", "", 0.0, 0.0, True, True)
# pandas' own bool and int cannot hold an empty text's missing label.
_DTYPES = {bool: "boolean", int: "Int64", float: "float64", str: "string"}


def analysis_specimen(factors: Sequence[Factor]) -> Analysis:
    shares = {factor.name: 0.0 if factor.binary else dict.fromkeys(factor.classes, 0.0) for factor in factors}
    labels: dict[str, Any] = {factor.field: factor.classes[0] for factor in factors}
    return Analysis("", shares, labels, [Cue("", 0, 0, "")], [SentenceAnalysis("", 0, 0, shares, labels)])


class Results(list[Result]):
    """A list with one result for each text, in order."""

    def __init__(self, results: Iterable[Result] = (), specimen: Result | None = None, index: Any = None) -> None:
        super().__init__(results)
        self._specimen: Result | None = specimen
        self._index = index
        self._indexed: tuple[Result, ...] = () if index is None else tuple(self)

    def to_frame(self) -> "pandas.DataFrame":
        """A column for each field of `to_dict`. If a Series went in, the frame has its index."""
        with needs_extra("pandas", "to_frame"):
            import pandas

        if self._index is not None and not (
            len(self) == len(self._indexed) and all(map(operator.is_, self, self._indexed))
        ):
            raise InputError(
                "these results no longer line up with their Series; call to_frame before changing the list"
            )
        rows = [result.to_dict() for result in self]
        fields = self._specimen.to_dict() if self._specimen else rows[0] if rows else {}
        frame = pandas.DataFrame(
            {
                name: pandas.Series([row[name] for row in rows], dtype=_DTYPES.get(type(value), object))
                for name, value in fields.items()
            }
        )
        return frame if self._index is None else frame.set_axis(self._index)
