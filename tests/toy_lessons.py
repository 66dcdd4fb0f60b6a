"""Lessons for a rewriter, in the toy corpus's language."""

import random
from dataclasses import replace
from itertools import product

from mightnot.editing.tags import apply_tags
from mightnot.schema.moves import Lesson, Move, latent_of
from mightnot.schema.rows import Row
from mightnot.text.words import split_words
from tests.conftest import QUALITIES, SUBJECTS, toy_rows

NEVER_HEDGED = ("heavy", "broken", "small")
WORDING_OF_CERTAINTY = {0.9: "very probably", 0.3: "probably"}


def taught(text, move, tags, slip):
    good, bad = (apply_tags(text, split_words(text), one) for one in (tags, slip))
    return Lesson(move, tags, good=(good,), bad=(bad,))


def with_lessons(row):
    negation, uncertainty = (edit.tags for edit in row.edits)
    lessons = [taught(row.text, Move("negation", int(not row.labels["negated"])), negation, {0: "BEFORE:not"})]
    if row.labels["uncertain"]:
        moves = {Move("uncertainty", 0, graded): uncertainty for graded in (False, True)}
    else:
        moves = {Move("uncertainty", 1): uncertainty}
        for certainty, wording in WORDING_OF_CERTAINTY.items():
            moves[Move("uncertainty", latent_of(certainty), graded=True)] = {3: f"BEFORE:{wording}"}
    for move, tags in moves.items():
        lesson = taught(row.text, move, tags, {1: "BEFORE:probably"})
        is_refused = move.adds and row.text.split()[-2] in NEVER_HEDGED
        lessons.append(Lesson(move, refusal="commitment", bad=lesson.good) if is_refused else lesson)
    return replace(row, gold=True, cues=None, edits=(), spans=(), lessons=tuple(lessons))


def two_claim_rows():
    for subject, quality in product(SUBJECTS[:4], QUALITIES):
        text = f"{subject} is {quality} , her desk is new ."
        lessons = [
            taught(text, Move("negation", 1, at=verb), {verb: "AFTER:not"}, {other: "AFTER:not"})
            for verb, other in ((2, 7), (7, 2))
        ]
        yield Row(text, text, {}, "toy", gold=True, lessons=tuple(lessons))


def lesson_splits():
    """Dev is large, since calibration needs many good and bad candidates."""
    rows = [*map(with_lessons, toy_rows()), *two_claim_rows()]
    random.Random(0).shuffle(rows)
    return {"train": rows[:144], "dev": rows[144:], "test": []}
