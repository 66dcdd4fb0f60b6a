"""A lesson for the rewriter as a JSON record. What is at its default is left out."""

import sys
from dataclasses import asdict
from typing import Any

from mightnot.errors import InputError
from mightnot.schema.moves import Lesson, Move
from mightnot.text.words import split_words


def record_from_lesson(lesson: Lesson) -> dict[str, Any]:
    record = asdict(lesson)
    fields = record.pop("move") | record
    return {name: value for name, value in fields.items() if value is not None and value is not False and value != ()}


def lessons_from(records: Any, text: str) -> tuple[Lesson, ...]:
    length = len(split_words(text)) if records else 0
    try:
        lessons = tuple(_lesson(**record) for record in records)
    except (AttributeError, TypeError, ValueError):
        raise InputError(
            '"rewrite_lessons" must be a list of objects with factor, target, and tags or a refusal'
        ) from None
    for lesson in lessons:
        if not all(0 <= index < length for index in (lesson.move.at or 0, *(lesson.tags or ()))):
            raise InputError(f"a rewrite lesson points past the {length} words of the text")
    return lessons


def _lesson(
    factor: str,
    target: float,
    graded: bool = False,
    at: int | None = None,
    mends: bool = False,
    tags: dict[str, str] | None = None,
    refusal: str | None = None,
    good: list[str] | None = None,
    bad: list[str] | None = None,
) -> Lesson:
    outputs = [texts or [] for texts in (good, bad)]
    if not all(isinstance(texts, list) and all(text.strip() for text in texts) for texts in outputs):
        raise ValueError
    move = Move(sys.intern(factor), float(target), bool(graded), None if at is None else int(at), bool(mends))
    placed = None if tags is None else {int(index): sys.intern(tag) for index, tag in tags.items()}
    return Lesson(move, placed, refusal, tuple(outputs[0]), tuple(outputs[1]))
