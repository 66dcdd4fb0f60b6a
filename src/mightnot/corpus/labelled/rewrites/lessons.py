"""Judged rewrites as lessons for the rewriter."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from mightnot.corpus.labelled.rewrites.lines import JudgedRewrite
from mightnot.editing.aligner import align
from mightnot.editing.general_edits import LITERAL
from mightnot.schema.factors import NEGATION, UNCERTAINTY
from mightnot.schema.moves import Lesson, Move
from mightnot.text.words import split_words

_MOVES = {
    "NEGATE": (NEGATION.name, 1, False),
    "AFFIRM": (NEGATION.name, 0, False),
    "HEDGE": (UNCERTAINTY.name, 1, False),
    "CERTAIN": (UNCERTAINTY.name, 0, True),
}
_REFUSAL_OF_VERDICT = {"fixed": "fixed_cue", "other": "no_wording"}


def move_of(rewrite: JudgedRewrite) -> Move:
    at = None if rewrite.at is None else sum(word.end <= rewrite.at for word in split_words(rewrite.text))
    return Move(*_MOVES[rewrite.direction], at, rewrite.mends)


def lesson_of(rewrite: JudgedRewrite) -> Lesson:
    """A target that the tags cannot express still teaches the judge."""
    move = move_of(rewrite)
    bad = () if rewrite.output in (None, rewrite.target) else (str(rewrite.output),)
    if rewrite.target is None:
        return Lesson(move, refusal=_REFUSAL_OF_VERDICT.get(rewrite.verdict, rewrite.verdict), bad=bad)
    tags = align(rewrite.text, rewrite.target)
    is_learnable = tags and not any(tag.startswith(LITERAL) for tag in tags.values())
    return Lesson(move, tags if is_learnable else None, good=(rewrite.target,), bad=bad)


def merged(lessons: Iterable[Lesson]) -> list[Lesson]:
    """One lesson for each move of a sentence. A good output overrules a refusal, and the latest verdict on it holds."""
    by_move: dict[Move, list[Lesson]] = defaultdict(list)
    for lesson in lessons:
        by_move[lesson.move].append(lesson)
    return list(_joined(by_move))


def _joined(by_move: dict[Move, list[Lesson]]) -> Iterator[Lesson]:
    for move, own in by_move.items():
        verdicts = {text: text in lesson.good for lesson in own for text in (*lesson.bad, *lesson.good)}
        lead = next((one for one in reversed(own) if one.good and verdicts[one.good[0]]), own[-1])
        good = dict.fromkeys([*lead.good, *(text for text, is_good in verdicts.items() if is_good)])
        bad = (text for text, is_good in verdicts.items() if not is_good)
        yield Lesson(move, lead.tags, lead.refusal, tuple(good), tuple(bad))
