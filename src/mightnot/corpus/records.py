"""A row as one JSON record, with its labels as flat fields."""

import sys
from typing import Any

from mightnot.errors import InputError
from mightnot.schema.rows import Cue, Edit, Label, Row

RESERVED_FIELDS = frozenset({"id", "text", "source", "gold", "cues", "group", "edits"})
DEFAULT_SOURCE = "user"


def record_from_row(row: Row) -> dict[str, Any]:
    if clash := RESERVED_FIELDS.intersection(row.labels):
        raise InputError(f"{min(clash)!r} cannot name a label, since every row has that field; rename it")
    record: dict[str, Any] = {"id": row.id, "text": row.text, **row.labels}
    record |= {"source": row.source, "gold": row.gold}
    if row.cues is not None:
        record["cues"] = [
            {"factor": cue.factor, "start": cue.start, "end": cue.end, "text": cue.text} for cue in row.cues
        ]
    if row.group is not None:
        record["group"] = row.group
    if row.edits:
        record["edits"] = [_record_from_edit(edit) for edit in row.edits]
    return record


def row_from_record(record: object, default_id: str) -> Row:
    """Only `text` is required. Every other plain field may serve as a factor's label."""
    if not isinstance(record, dict):
        raise InputError('a row must be a JSON object such as {"text": "It works."}')
    text = record.get("text")
    if not isinstance(text, str) or not text.strip():
        raise InputError('the row needs a "text" field that holds some text')
    gold = record.get("gold", True)
    if gold not in (True, False):
        raise InputError(f'"gold" must be true or false, not {gold!r}')
    labels: dict[str, Label] = {
        sys.intern(name): value
        for name, value in record.items()
        if name not in RESERVED_FIELDS and not isinstance(value, list | dict)
    }
    identifier, cues, group = record.get("id"), record.get("cues"), record.get("group")
    return Row(
        id=default_id if identifier is None else str(identifier),
        text=text,
        labels=labels,
        source=sys.intern(str(record.get("source", DEFAULT_SOURCE))),
        gold=bool(gold),
        cues=None if cues is None else _cues_from(cues, text),
        group=None if group is None else str(group),
        edits=_edits_from(record.get("edits") or ()),
    )


def _record_from_edit(edit: Edit) -> dict[str, Any]:
    record = {"factor": edit.factor, "variant": edit.variant, "tags": edit.tags}
    if edit.refusal is not None:
        record["refusal"] = edit.refusal
    return record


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
