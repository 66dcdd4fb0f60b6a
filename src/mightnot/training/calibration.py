"""Turning the rewriter's signs into the probability that an output is good."""

from collections.abc import Sequence
from itertools import islice

import numpy as np
from sklearn.linear_model import LogisticRegression

from mightnot.editing.differences import Alignment, Wording
from mightnot.model.judging import Judge, Task, signs_of
from mightnot.model.rewriter import CANDIDATES, RIVAL_GAP
from mightnot.schema.moves import Lesson
from mightnot.schema.rows import Row

MIN_OUTPUTS_OF_EACH_VERDICT = 50
ROWS_AT_A_TIME = 256


def fit_calibration(judge: Judge, rows: Sequence[Row]) -> dict[str, float]:
    """A logistic regression over the rewriter's own candidates that have a verdict. Empty if too few have one."""
    chunks = (rows[at : at + ROWS_AT_A_TIME] for at in range(0, len(rows), ROWS_AT_A_TIME))
    judged = [pair for chunk in chunks for pair in judged_candidates(judge, chunk)]
    is_good = np.array([verdict for _, verdict in judged], dtype=bool)
    if min(is_good.sum(), (~is_good).sum()) < MIN_OUTPUTS_OF_EACH_VERDICT:
        return {}
    names = sorted({name for signs, _ in judged for name in signs})
    table = [[signs.get(name, 0.0) for name in names] for signs, _ in judged]
    fitted = LogisticRegression(fit_intercept=False, max_iter=1000).fit(table, is_good)
    return dict(zip(names, fitted.coef_[0].tolist(), strict=True))


def judged_candidates(judge: Judge, rows: Sequence[Row]) -> list[tuple[dict[str, float], bool]]:
    statements = judge.reader.read([row.text for row in rows], keep_states=True)
    lessons = [
        (Task(statement, lesson.move), lesson)
        for row, statement in zip(rows, statements, strict=True)
        for lesson in row.lessons
        if statement.word_states is not None and (lesson.move.at or 0) < len(statement.words)
    ]
    known = [
        (task, proposals.outcome, text, odds, verdict)
        for (task, lesson), proposals in zip(lessons, judge.propose([task for task, _ in lessons]), strict=True)
        for edits in [list(islice(proposals.edits, CANDIDATES))]
        for text, odds in edits
        if odds >= edits[0][1] - RIVAL_GAP and (verdict := _verdict(lesson, text)) is not None
    ]
    outputs = judge.reader.read([text for _, _, text, _, _ in known], keep_states=True)
    readable = [(one, output) for one, output in zip(known, outputs, strict=True) if output.word_states is not None]
    edits = [(task, output, Alignment(task.statement.words, output.words)) for (task, *_), output in readable]
    return [
        (signs_of(task.move, alignment, judged, outcome, odds), verdict)
        for ((task, outcome, _, odds, verdict), _), (*_, alignment), judged in zip(
            readable, edits, judge.verdicts(edits), strict=True
        )
    ]


def _verdict(lesson: Lesson, text: str) -> bool | None:
    if lesson.refusal:
        return False
    wording = Wording(text)
    verdicts = ((True, lesson.good), (False, lesson.bad))
    return next((verdict for verdict, texts in verdicts if any(wording.reads_as(Wording(one)) for one in texts)), None)
