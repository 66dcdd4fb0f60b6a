"""Scores of the word labels on any rows that have them."""

from collections.abc import Iterable, Sequence

from mightnot import Model
from mightnot.corpus.scopes import gold_scopes
from mightnot.corpus.statuses import gold_statuses
from mightnot.preparation.public.word_rows import is_hedged
from mightnot.schema.rows import Offsets, Row
from mightnot.text.words import split_words


def precision_recall_f1(truth: set, found: set) -> tuple[float, float, float]:
    right = len(truth & found)
    return right / max(len(found), 1), right / max(len(truth), 1), 2 * right / max(len(truth) + len(found), 1)


def statuses(model: Model, rows: Sequence[Row]) -> list[tuple[Row, Offsets, str, str]]:
    """Each labelled term: its row, its place, its label and the model's answer."""
    gold = [gold_statuses(row) for row in rows]
    found = model.assess([row.text for row in rows], spans=gold)
    return [
        (row, place, label, finding.status)
        for row, labels, findings in zip(rows, gold, found, strict=True)
        for (place, label), finding in zip(labels.items(), findings, strict=True)
    ]


def _words_in(text: str, spans: Iterable[Offsets]) -> set[int]:
    places = list(spans)
    words = (word for word in split_words(text) if any(map(str.isalnum, word.text)))
    return {word.start for word in words if any(a < word.end and word.start < b for a, b in places)}


def scope_scores(model: Model, rows: Sequence[Row], factor: str, after_cue: bool = False) -> tuple[float, float, float]:
    """Over the words in any scope of a factor, from the model's own cues. Punctuation and gold cues do not count."""
    truth, found = set(), set()
    for number, (row, analysis) in enumerate(zip(rows, model.analyze([row.text for row in rows]), strict=True)):
        gold = [span for spans in gold_scopes(row, factor).values() for span in spans]
        ours = [
            span
            for cue in analysis.cues
            if cue.factor == factor
            for span in cue.scope
            if not after_cue or span[0] > cue.start
        ]
        cues = _words_in(row.text, ((cue.start, cue.end) for cue in row.cues or () if cue.factor == factor))
        truth |= {(number, word) for word in _words_in(row.text, gold) - cues}
        found |= {(number, word) for word in _words_in(row.text, ours) - cues}
    return precision_recall_f1(truth, found)


def hedge_scores(model: Model, rows: Sequence[Row], field: str = "hedged") -> tuple[float, float, float]:
    analyses = model.analyze([row.text for row in rows])
    found = {number for number, analysis in enumerate(analyses) if getattr(analysis, field)}
    return precision_recall_f1({number for number, row in enumerate(rows) if is_hedged(row)}, found)
