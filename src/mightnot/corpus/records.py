"""A row as one JSON record, with its labels as flat fields."""

import re
import sys
from dataclasses import dataclass
from functools import partial
from typing import Any

from mightnot.corpus.counterpart_records import counterparts_from, record_from_counterpart
from mightnot.corpus.lesson_records import lessons_from, record_from_lesson
from mightnot.errors import InputError
from mightnot.schema.rows import Cue, Edit, Label, Offsets, Row, Span

# In format 1, these were names like any other for a user's own column.
FIELDS_SINCE_FORMAT_2 = ("word_labels", "rewrite_lessons", "counterparts")
RESERVED_FIELDS = frozenset(
    {"id", "text", "source", "gold", "gold_labels", "cues", "group", "edits", *FIELDS_SINCE_FORMAT_2}
)
DEFAULT_SOURCE = "user"
_SURROGATE = re.compile("[\ud800-\udfff]")


@dataclass(frozen=True, slots=True)
class PartlyGoldRow(Row):
    """A row that is not `gold`, though people gave the labels in the fields `gold_labels`."""

    gold_labels: tuple[str, ...] = ()


def gold_labels(row: Row) -> dict[str, Label]:
    """The row's labels that people gave, without the weak and the missing ones."""
    fields = row.gold_labels if isinstance(row, PartlyGoldRow) else row.labels if row.gold else ()
    return {field: label for field in fields if (label := row.labels.get(field)) is not None}


def record_from_row(row: Row) -> dict[str, Any]:
    if clash := RESERVED_FIELDS.intersection(row.labels):
        raise InputError(f"{min(clash)!r} cannot name a label, since every row has that field; rename it")
    record: dict[str, Any] = {"id": row.id, "text": row.text, **row.labels}
    record |= {"source": row.source, "gold": row.gold}
    if isinstance(row, PartlyGoldRow):
        record["gold_labels"] = list(row.gold_labels)
    if row.cues is not None:
        record["cues"] = [
            {"factor": cue.factor, "start": cue.start, "end": cue.end, "text": cue.text} for cue in row.cues
        ]
    if row.group is not None:
        record["group"] = row.group
    if row.edits:
        record["edits"] = [_record_from_edit(edit) for edit in row.edits]
    if row.spans:
        record["word_labels"] = [_record_from_span(span) for span in row.spans]
    if row.lessons:
        record["rewrite_lessons"] = [record_from_lesson(lesson) for lesson in row.lessons]
    if row.counterparts:
        record["counterparts"] = [record_from_counterpart(one) for one in row.counterparts]
    return record


def row_from_record(record: object, default_id: str) -> Row:
    """Only `text` is required. Every other plain field may serve as a factor's label."""
    if not isinstance(record, dict):
        raise InputError('a row must be a JSON object such as {"text": "It works."}')
    text = record.get("text")
    if not isinstance(text, str) or not text.strip():
        raise InputError('the row needs a "text" field that holds some text')
    if not text.isascii() and _SURROGATE.search(text):
        raise InputError('"text" holds half of a character')
    gold = record.get("gold", True)
    if gold not in (True, False):
        raise InputError(f'"gold" must be true or false, not {gold!r}')
    labels: dict[str, Label] = {
        sys.intern(name): sys.intern(value) if isinstance(value, str) else value
        for name, value in record.items()
        if name not in RESERVED_FIELDS and not isinstance(value, (list, dict))
    }
    identifier, cues, group = record.get("id"), record.get("cues"), record.get("group")
    given = record.get("gold_labels")
    if given and not (isinstance(given, list) and all(isinstance(name, str) for name in given)):
        raise InputError('"gold_labels" must be a list of field names')
    kind = partial(PartlyGoldRow, gold_labels=tuple(map(sys.intern, given))) if given and not gold else Row
    return kind(
        id=default_id if identifier is None else str(identifier),
        text=text,
        labels=labels,
        source=sys.intern(str(record.get("source", DEFAULT_SOURCE))),
        gold=bool(gold),
        cues=None if cues is None else _cues_from(cues, text),
        group=None if group is None else str(group),
        edits=_edits_from(record.get("edits") or ()),
        spans=spans_from(record.get("word_labels") or (), text),
        lessons=lessons_from(record.get("rewrite_lessons") or (), text),
        counterparts=counterparts_from(record.get("counterparts") or (), text),
    )


def _record_from_edit(edit: Edit) -> dict[str, Any]:
    record = {"factor": edit.factor, "variant": edit.variant, "tags": edit.tags}
    if edit.refusal is not None:
        record["refusal"] = edit.refusal
    return record


def _record_from_span(span: Span) -> dict[str, Any]:
    value = span.values[0] if len(span.values) == 1 else list(span.values)
    record = {"label": span.label, "start": span.start, "end": span.end, "value": value}
    return record | {"anchor": list(span.anchor)} if span.anchor else record


def spans_from(records: Any, text: str) -> tuple[Span, ...]:
    """A list as `value` means any of those classes."""

    def offsets(start: int, end: int) -> Offsets:
        if not (0 <= start < end <= len(text) and text[start:end].strip()):
            raise InputError(f"the word label at {start}:{end} covers no word of the text")
        return start, end

    spans = []
    try:
        for record in records:
            value, anchor = record["value"], record.get("anchor")
            values = tuple(value) if isinstance(value, list) else (value,)
            if not values or not all(isinstance(one, int | str) for one in values):
                raise TypeError
            place = offsets(record["start"], record["end"])
            spans.append(Span(sys.intern(record["label"]), *place, values, offsets(*anchor) if anchor else None))
    except (KeyError, TypeError):
        raise InputError('"word_labels" must be a list of objects with label, start, end and value') from None
    return tuple(spans)


def _cues_from(records: Any, text: str) -> tuple[Cue, ...]:
    cues = []
    try:
        for record in records:
            start, end = record["start"], record["end"]
            words = text[start:end]
            if not 0 <= start < end <= len(text) or record.get("text", words) != words:
                raise InputError(f"the cue at {start}:{end} does not match the text")
            cues.append(Cue(str(record["factor"]), start, end, words))
    except (KeyError, TypeError):
        raise InputError('"cues" must be a list of objects with factor, start and end') from None
    return tuple(cues)


def _edits_from(records: Any) -> tuple[Edit, ...]:
    try:
        return tuple(
            Edit(
                factor=sys.intern(record["factor"]),
                variant=int(record.get("variant", 0)),
                tags={int(index): sys.intern(tag) for index, tag in record.get("tags", {}).items()},
                refusal=record.get("refusal"),
            )
            for record in records
        )
    except (AttributeError, KeyError, TypeError, ValueError):
        raise InputError('"edits" must be a list of objects with factor, variant and tags') from None
