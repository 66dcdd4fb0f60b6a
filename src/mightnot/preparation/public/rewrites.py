"""The corpus of the shipped model's rewriter: judged rewrites, and the teacher's lessons on other sentences."""

import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from random import Random

from mightnot.corpus.labelled.rewrites import TEXTS, judged_rewrites
from mightnot.corpus.labelled.rewrites.lessons import lesson_of, merged
from mightnot.corpus.labelled.rewrites.lines import JudgedRewrite
from mightnot.corpus.sieve import text_key
from mightnot.editing.mends.operations import apply_mended
from mightnot.editing.teacher import lessons as teacher
from mightnot.editing.teacher.grades import HIGHEST, LOWEST, SPREAD, certainty_added
from mightnot.editing.teacher.parsing import Parse, Parser
from mightnot.editing.teacher.slips import spoiled
from mightnot.editing.teacher.teacher import teach
from mightnot.preparation.public.reserved import held_out_review_keys, is_reserved, scoring_keys
from mightnot.preparation.unsaved import UnsavedCorpus
from mightnot.schema.factors import UNCERTAINTY
from mightnot.schema.moves import Lesson, Move, latent_of
from mightnot.schema.rows import Row

DEV_EVERY = 14
UNJUDGED_SENTENCES = {"ewt": 6000, "amazon": 12000, "yelp": 1500, "szeged": 6000, "bioscope": 4000, "written": 3000}
FORMAL_SOURCES = ("szeged", "bioscope", "negex")
SHORTEST, LONGEST = 2, 40
TAUGHT_PER_ROW = 4
KEPT_REFUSALS, GRADED_SHARE = 0.35, 0.5
# A lesson with a bad output of its own needs a spoiled one less.
SPOILED_SHARE = {True: 0.3, False: 0.6}


def build_rewrites(seed: int, parse_cache: Path | None = None) -> UnsavedCorpus:
    """A judged sentence gives a gold row, and any sentence outside dev a row of the teacher's lessons."""
    reserved = scoring_keys() | held_out_review_keys(seed)
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    judged: dict[str, list[JudgedRewrite]] = defaultdict(list)
    for rewrite in judged_rewrites():
        is_free = not any(is_reserved(text, reserved) for text in (rewrite.text, rewrite.target) if text)
        counts[rewrite.source].update(["read", "kept" if is_free else "reserved"])
        if is_free:
            judged[rewrite.text].append(rewrite)
    sources = dict(_unjudged(reserved, Random(seed))) | {text: own[0].source for text, own in judged.items()}
    parser = Parser(parse_cache)
    parser.prepare(sources)
    splits: dict[str, list[Row]] = {"train": [], "dev": [], "test": []}
    for number, (text, source) in enumerate(sources.items()):
        parse, rng = parser.parse(text), Random(f"{seed} {text}")
        row = teach(Row(f"{source}-{number}", text, {}, source, gold=False), parse)
        gold = merged(map(lesson_of, judged.get(text, ())))
        is_dev = zlib.crc32(text_key(text).encode()) % DEV_EVERY == 0
        widened = [other for lesson in gold for other in _widened(lesson, row, parse, rng)]
        taught = [] if is_dev else _taught(row, parse, gold, rng)
        taught = [lesson for lesson in taught if not any(is_reserved(output, reserved) for output in lesson.good)]
        for is_gold, lessons in (True, widened), (False, taught):
            if not is_dev:
                lessons = [_with_slip(lesson, parse, rng) for lesson in lessons]
            if lessons:
                identifier = row.id if is_gold else f"{row.id}-taught"
                splits["dev" if is_dev else "train"].append(
                    Row(identifier, text, {}, source, is_gold, lessons=tuple(lessons))
                )
    return UnsavedCorpus(splits, counts)


def _unjudged(reserved: set[str], rng: Random) -> Iterator[tuple[str, str]]:
    for source, count in UNJUDGED_SENTENCES.items():
        texts = [text for text in dict.fromkeys(TEXTS[source]()) if SHORTEST <= len(text.split()) <= LONGEST]
        drawn = rng.sample(texts, min(count, len(texts)))
        yield from ((text, source) for text in drawn if "_num_" not in text and not is_reserved(text, reserved))


def _widened(lesson: Lesson, row: Row, parse: Parse, rng: Random) -> Iterator[Lesson]:
    """A verdict on a hedge also holds for the graded move, or for the move to the class."""
    move, edit = lesson.move, teacher.edit_of(row, lesson.move.factor)
    if lesson.refusal and not lesson.bad and edit and edit.tags and move.at is None:
        output = apply_mended(row.text, parse.words, edit.tags)
        lesson = replace(lesson, bad=(output,) if output else ())
    yield lesson
    if move.factor != UNCERTAINTY.name or move.at is not None or rng.random() < 0.5:
        return
    if not move.adds:
        yield from [] if teacher.has_wide_cue(parse) else [replace(lesson, move=replace(move, graded=False))]
    elif certainty := certainty_added(row.text, lesson.good[0]) if lesson.good else rng.uniform(LOWEST, HIGHEST):
        target = round(latent_of(min(rng.gauss(certainty, SPREAD / 2), HIGHEST)), 3)
        yield replace(lesson, move=Move(move.factor, target, graded=True))


def _taught(row: Row, parse: Parse, gold: list[Lesson], rng: Random) -> list[Lesson]:
    """The teacher is silent on a move that was judged, on a hedge where one was refused, and on idioms and formulas."""
    if any(lesson.refusal in ("fixed_cue", "no_statement") for lesson in gold):
        return []
    formal, judged = row.source in FORMAL_SOURCES, {lesson.move for lesson in gold}
    aimed = list(teacher.aimed_lessons(row, parse, formal, rng))
    # Few claims have a cue, so those that do come first.
    aimed.sort(key=lambda lesson: (lesson.move.adds, rng.random()))
    lessons = [one for one in teacher.sentence_lessons(row, parse) if one.tags or rng.random() < KEPT_REFUSALS]
    hedging = [lesson for lesson in gold if lesson.move.factor == UNCERTAINTY.name]
    is_plain = not row.labels[UNCERTAINTY.field] or teacher.has_wide_cue(parse)
    if is_plain and all(lesson.good and lesson.move.adds for lesson in hedging):
        graded = teacher.graded_lesson(parse, formal, rng) if hedging or rng.random() < GRADED_SHARE else ()
        # Only a reader can say that the sentence takes a hedge at all.
        lessons += [lesson if hedging else Lesson(lesson.move, lesson.tags) for lesson in graded]
    return [lesson for lesson in lessons + aimed[:2] if lesson.move not in judged][:TAUGHT_PER_ROW]


def _with_slip(lesson: Lesson, parse: Parse, rng: Random) -> Lesson:
    if not (lesson.good and lesson.tags) or rng.random() >= SPOILED_SHARE[bool(lesson.bad)]:
        return lesson
    slip = spoiled(parse.text, parse.words, lesson.move, lesson.tags, rng)
    return replace(lesson, bad=(*lesson.bad, slip)) if slip and slip not in lesson.good else lesson
