"""The statuses that a row's word labels give its terms."""

from mightnot.schema.rows import Offsets, Row
from mightnot.schema.word_labels import CONDITIONAL, DENIED, DOUBTED, STATUS_LABELS, TermStatus, status_of


def gold_statuses(row: Row) -> dict[Offsets, TermStatus]:
    """A term whose labels leave its status open is left out."""
    labels: dict[Offsets, dict[str, bool]] = {}
    for span in row.spans:
        if span.label in STATUS_LABELS and len(span.values) == 1:
            labels.setdefault((span.start, span.end), {})[span.label] = bool(span.values[0])
    return {
        place: status_of(found.get(DENIED, False), found[DOUBTED], found[CONDITIONAL])
        for place, found in labels.items()
        if DOUBTED in found and CONDITIONAL in found and (DENIED in found or found[DOUBTED])
    }
