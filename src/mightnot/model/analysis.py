"""Analysing and comparing whole texts, which are split into sentences and never cut."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from mightnot.model.reader import Reader, Statement
from mightnot.model.records import Analysis, Comparison, SentenceAnalysis
from mightnot.schema.factors import CONTENT, NEGATION, UNCERTAINTY
from mightnot.schema.rows import Label
from mightnot.text.sentences import Segment

DIGITS = 4
# A hedged claim neither repeats nor denies the plain one, so it scores between the two.
CERTAINTY_DISCOUNT = 0.25


def _read_sentences(reader: Reader, texts: Sequence[str], segment: Segment) -> list[dict[int, Statement]]:
    """Each text's sentences, by their offset."""
    spans = [reader.sentence_spans(text, segment) for text in texts]
    read = iter(reader.read([text[a:b] for text, found in zip(texts, spans, strict=True) for a, b in found]))
    return [{start: next(read) for start, _ in found} for found in spans]


def read_texts(reader: Reader, texts: Sequence[str], segment: Segment) -> list[Statement | None]:
    return [
        reader.merge(text, list(sentences.values())) if sentences else None
        for text, sentences in zip(texts, _read_sentences(reader, texts, segment), strict=True)
    ]


def _verdict(reader: Reader, statement: Statement | None) -> tuple[dict[str, Any], dict[str, Label]]:
    probabilities: dict[str, Any] = dict.fromkeys(factor.name for factor in reader.factors)
    labels: dict[str, Label] = dict.fromkeys(factor.field for factor in reader.factors)
    if statement:
        for factor in reader.factors:
            shares = [round(share, DIGITS) for share in statement.probabilities[factor.name].tolist()]
            probabilities[factor.name] = shares[1] if factor.binary else dict(zip(factor.classes, shares, strict=True))
            labels[factor.field] = factor.classes[statement.classes[factor.name]]
    return probabilities, labels


def analyze_texts(reader: Reader, texts: Sequence[str], segment: Segment) -> list[Analysis]:
    return [
        Analysis(
            text,
            *_verdict(reader, reader.merge(text, list(sentences.values())) if sentences else None),
            cues=[cue for start, sentence in sentences.items() for cue in reader.cues(sentence, start)],
            sentences=[
                SentenceAnalysis(sentence.text, start, start + len(sentence.text), *_verdict(reader, sentence))
                for start, sentence in sentences.items()
            ],
        )
        for text, sentences in zip(texts, _read_sentences(reader, texts, segment), strict=True)
    ]


def compare_texts(reader: Reader, pairs: Sequence[tuple[str, str]], segment: Segment) -> list[Comparison]:
    distinct = list(dict.fromkeys(text for pair in pairs for text in pair))
    read = dict(zip(distinct, read_texts(reader, distinct, segment), strict=True))
    return [_compare(reader, left, right, read[left], read[right]) for left, right in pairs]


def _compare(reader: Reader, left: str, right: str, a: Statement | None, b: Statement | None) -> Comparison:
    if not (a and b):
        return Comparison(left, right, None, None, None, None)
    x, y = a.mean[reader.columns[CONTENT]], b.mean[reader.columns[CONTENT]]
    similarity = float(x @ y) / max(float(np.linalg.norm(x) * np.linalg.norm(y)), 1e-12)
    polarity, certainty = (
        a.classes[name] == b.classes[name] if name in a.classes else None for name in (NEGATION.name, UNCERTAINTY.name)
    )
    # Unrelated contents score 0 whatever their polarity: two negatives must not make a match.
    score = max(similarity, 0.0) * (-1 if polarity is False else 1) * (1 - CERTAINTY_DISCOUNT * (certainty is False))
    return Comparison(left, right, round(similarity, DIGITS), round(score, DIGITS) + 0.0, polarity, certainty)
