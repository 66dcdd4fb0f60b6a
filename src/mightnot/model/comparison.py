"""Whole texts as single points, and how two texts compare."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, islice

import numpy as np

from mightnot.model.passages import SplitText
from mightnot.model.reader import Reader, Statement
from mightnot.model.records import DIGITS, Comparison, Evidence
from mightnot.model.relating import Sentences, relate
from mightnot.schema.factors import CONTENT, NEGATION, UNCERTAINTY
from mightnot.text.sentences import Segment

# A hedged claim neither repeats nor denies the plain one, so it scores between the two.
CERTAINTY_DISCOUNT = 0.25
PARTNERS = 3


def read_texts(reader: Reader, texts: Sequence[str], segment: Segment) -> list[Statement | None]:
    spans = [reader.sentence_spans(text, segment) for text in texts]
    read = iter(reader.read([text[a:b] for text, found in zip(texts, spans, strict=True) for a, b in found]))
    return [
        reader.merge(text, list(islice(read, len(found)))) if found else None
        for text, found in zip(texts, spans, strict=True)
    ]


def compare_texts(reader: Reader, pairs: Sequence[tuple[str, str]], segment: Segment) -> list[Comparison]:
    distinct = list(dict.fromkeys(text for pair in pairs for text in pair))
    read = dict(zip(distinct, read_texts(reader, distinct, segment), strict=True))
    return [_compare(reader, left, right, read[left], read[right]) for left, right in pairs]


def compare_claims(reader: Reader, pairs: Sequence[tuple[str, str]], segment: Segment) -> list[Comparison]:
    """With the comparer's verdict. The shorter text's claims are looked for in the longer, whichever side it is."""
    texts = {text: Sentences(SplitText(text, segment, reader.shorthand)) for text in dict.fromkeys(chain(*pairs))}
    ordered = [sorted(pair, key=lambda text: (len(texts[text].sentences), len(text), text)) for pair in pairs]
    verdicts = relate(reader, [(texts[first], texts[second]) for first, second in ordered], PARTNERS, read_all=True)
    read = {
        text: reader.merge(text, [one.statement for one in claims.sentences]) if claims.sentences else None
        for text, claims in texts.items()
    }
    found = []
    for (left, right), (first, _), verdict in zip(pairs, ordered, verdicts, strict=True):
        whole = _compare(reader, left, right, read[left], read[right])
        evidence = verdict.evidence if first == left else sorted(Evidence(b, a) for a, b in verdict.evidence)
        judged = replace(whole, score=round(verdict.score, DIGITS) + 0.0, relation=verdict.relation, evidence=evidence)
        found.append(whole if whole.score is None else judged)
    return found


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
