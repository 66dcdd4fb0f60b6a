"""A lesson for the rewriter as a JSON record. What is at its default is left out."""

import sys
from dataclasses import asdict
from typing import Any

from mightnot.editing.tags import JUDGED_REFUSALS
from mightnot.errors import InputError
from mightnot.schema.moves import Lesson, Move
from mightnot.text.words import split_words


def record_from_lesson(lesson: Lesson) -> dict[str, Any]:
    record = asdict(lesson)
    fields = record.pop("move") | record | {"good": list(lesson.good), "bad": list(lesson.bad)}
    return {name: value for name, value in fields.items() if value is not None and value is not False and value != []}


def lessons_from(records: Any, text: str) -> tuple[Lesson, ...]:
    length = len(split_words(text)) if records else 0
    try:
        lessons = tuple(_lesson(**record) for record in records)
    except InputError as error:
        raise InputError(f"in a rewrite lesson, {error}") from None
    except (AttributeError, TypeError, ValueError):
        raise InputError(
            '"rewrite_lessons" must be a list of objects with factor, target, and tags, a refusal or outputs'
        ) from None
    for lesson in lessons:
        if not all(0 <= index < length for index in (lesson.move.at or 0, *(lesson.tags or ()))):
            raise InputError(f"a rewrite lesson points past the {length} words of the text")
    return lessons


def _move(factor: str, target: float, graded: bool = False, at: int | None = None, mends: bool = False) -> Move:
    if type(target) not in (int, float) or not 0 <= target <= sys.float_info.max:
        raise InputError(f'"target" must be a number from 0 up, not {target!r}')
    if at is not None and type(at) is not int:
        raise InputError(f'"at" must be the index of a word, not {at!r}')
    if graded not in (True, False) or mends not in (True, False):
        raise InputError('"graded" and "mends" must be true or false')
    return Move(sys.intern(factor), float(target), bool(graded), at, bool(mends))


def _lesson(
    tags: dict[str, str] | None = None, refusal: str | None = None, good: Any = None, bad: Any = None, **move: Any
) -> Lesson:
    if refusal is not None and refusal not in JUDGED_REFUSALS:
        raise InputError(f"{refusal!r} is no refusal; use one of {', '.join(JUDGED_REFUSALS)}")
    if refusal and (tags or good):
        raise InputError("a refusal stands beside tags or a good output; give one or the other")
    placed = None if tags is None else {int(index): sys.intern(tag) for index, tag in tags.items()}
    lesson = Lesson(_move(**move), placed, refusal, _outputs(good), _outputs(bad))
    if not (tags or refusal or good or bad):
        raise InputError("nothing is taught; give tags, a refusal, or good or bad outputs")
    return lesson


def _outputs(texts: Any) -> tuple[str, ...]:
    # Encoding fails on half of a character.
    if texts is not None and not (isinstance(texts, list) and all(text.strip().encode() for text in texts)):
        raise ValueError
    return tuple(texts or ())
