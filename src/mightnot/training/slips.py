"""Bad outputs for a user's pairs. From good ones alone, the judge would learn to accept any edit of such texts."""

from dataclasses import replace
from random import Random

import numpy as np

from mightnot.editing.tags import apply_tags
from mightnot.editing.teacher.slips import spoiled
from mightnot.schema.moves import Lesson
from mightnot.schema.rows import Row
from mightnot.text.words import split_words

SPOILED_SHARE = 0.5


def with_slips(row: Row, rng: np.random.Generator) -> Row:
    """A row gives one of its lessons at a time."""
    lesson, random = row.lessons[rng.integers(len(row.lessons))], Random(int(rng.integers(2**32)))
    if lesson.tags and not lesson.bad and random.random() < SPOILED_SHARE:
        slip = spoiled(row.text, split_words(row.text), lesson.move, lesson.tags, random)
        slip = slip or _misplaced(row.text, lesson, random)
        lesson = replace(lesson, bad=(slip,)) if slip and slip not in lesson.good else lesson
    return replace(row, lessons=(lesson,))


def _misplaced(text: str, lesson: Lesson, random: Random) -> str | None:
    """One tag of the edit, on another word than its own."""
    words, tags = split_words(text), dict(lesson.tags or {})
    tag = tags.pop(index := random.choice(list(tags)))
    places = [at for at in range(1, len(words) - 1) if abs(at - index) > 1 and at not in tags]
    random.shuffle(places)
    return next(filter(None, (apply_tags(text, words, tags | {at: tag}) for at in places)), None)
