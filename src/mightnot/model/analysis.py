"""Analysing whole texts, which are split into sentences and never cut."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from mightnot.model.passages import SplitText
from mightnot.model.reader import Reader, Statement, in_passes
from mightnot.model.records import DIGITS, Analysis, SentenceAnalysis
from mightnot.model.word_reader import WordReader
from mightnot.schema.rows import Cue, Label, Offsets
from mightnot.schema.word_labels import HEDGE_KINDS
from mightnot.text.sentences import Segment
from mightnot.text.words import Word

CERTAINTY_DIGITS = 2


@dataclass(slots=True)
class _Verdict:
    """What was found in one window of a sentence. `shares` holds each factor's class probabilities."""

    shares: dict[str, list[float]]
    cues: list[Cue] = field(default_factory=list)
    certainty: float | None = 1.0


def analyze_texts(words: WordReader, texts: Sequence[str], segment: Segment) -> list[Analysis]:
    splits = [SplitText(text, segment, words.reader.shorthand) for text in texts]
    verdicts = _verdicts(words, splits)
    return [_analysis(words, split.text, split.spans, found) for split, found in zip(splits, verdicts, strict=True)]


def analyze_in_parts(
    words: WordReader, texts: Sequence[tuple[str, Sequence[Offsets]]], segment: Segment
) -> list[Analysis]:
    """Each text comes with the caller's own sentences, in order. Its analysis has one entry for each of them."""
    splits = [SplitText(text, segment, words.reader.shorthand, parts) for text, parts in texts]
    analyses = []
    for (text, parts), split, found in zip(texts, splits, _verdicts(words, splits), strict=True):
        ranges = (slice(*(bisect_left(split.spans, (edge,)) for edge in part)) for part in parts)
        joined = [[verdict for own in found[inside] for verdict in own] for inside in ranges]
        analyses.append(_analysis(words, text, parts, joined))
    return analyses


def _verdicts(words: WordReader, splits: list[SplitText]) -> list[list[list[_Verdict]]]:
    """For each text, for each of its sentences, those of its windows."""
    windows = [[list(split.windows(at)) for at in range(len(split.spans))] for split in splits]
    flat = [(one.text, window) for one, found in zip(splits, windows, strict=True) for own in found for window in own]
    judged = _judge(words, flat)
    verdicts = [[[next(judged) for _ in own] for own in found] for found in windows]
    if words.has_scopes:
        _carry_down_lists(words, splits, verdicts)
    return verdicts


def _judge(words: WordReader, windows: list[tuple[str, list[Word]]]) -> Iterator[_Verdict]:
    for chunk in in_passes(windows):
        glances = words.reader.screen([window for _, window in chunk])
        read = _read(words, [window for window, shares in zip(chunk, glances, strict=True) if shares is None])
        yield from (next(read) if shares is None else _Verdict(shares) for shares in glances)


def _read(words: WordReader, windows: list[tuple[str, list[Word]]]) -> Iterator[_Verdict]:
    if words.labels:
        return (_Verdict(_shares(one.statement), words.cues(one), words.certainty(one)) for one in words.read(windows))
    return (_Verdict(_shares(one), words.reader.cues(one)) for one in words.reader.read_windows(windows))


def _shares(statement: Statement) -> dict[str, list[float]]:
    return {name: shares.tolist() for name, shares in statement.probabilities.items()}


def _carry_down_lists(words: WordReader, splits: list[SplitText], verdicts: list[list[list[_Verdict]]]) -> None:
    """A cue in a list's header also governs the items, each of which is read again behind it."""
    items = []
    for split, found in zip(splits, verdicts, strict=True):
        for at, (start, _) in enumerate(split.spans if len(split.spans) > 1 else ()):
            if cues := [cue for header in split.headers(at) for cue in found[header][-1].cues]:
                items += [(split.text, window, start, cues) for window in split.windows(at, under_headers=True)]
    passages = words.read([(text, window) for text, window, *_ in items])
    for passage, (*_, start, cues) in zip(passages, items, strict=True):
        own = [word for word in passage.statement.words if word.start >= start and any(map(str.isalpha, word.text))]
        for again in words.cues(passage):
            for cue in (cue for cue in cues if (cue.factor, cue.start) == (again.factor, again.start)):
                cue.scope.extend((max(a, own[0].start), b) for a, b in again.scope if own and b > own[0].start)


def _analysis(words: WordReader, text: str, spans: Sequence[Offsets], verdicts: list[list[_Verdict]]) -> Analysis:
    sentences = [
        SentenceAnalysis(text[start:end], start, end, *_factors(words.reader, own), _hedging(words, own))
        for (start, end), own in zip(spans, verdicts, strict=True)
    ]
    every = [verdict for own in verdicts for verdict in own]
    cues = [cue for verdict in every for cue in verdict.cues]
    return Analysis(text, *_factors(words.reader, every), cues, sentences, _hedging(words, every))


def _factors(reader: Reader, verdicts: list[_Verdict]) -> tuple[dict[str, Any], dict[str, Label]]:
    """Each factor comes from the window least likely to be of its first class."""
    probabilities: dict[str, Any] = {}
    labels: dict[str, Label] = {}
    for factor in reader.factors:
        probabilities[factor.name] = labels[factor.field] = None
        if verdicts:
            exact = min([verdict.shares[factor.name] for verdict in verdicts])
            shares = [round(share, DIGITS) for share in exact]
            probabilities[factor.name] = shares[1] if factor.binary else dict(zip(factor.classes, shares, strict=True))
            labels[factor.field] = factor.classes[exact.index(max(exact))]
    return probabilities, labels


def _hedging(words: WordReader, verdicts: list[_Verdict]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    if words.has_kinds:
        found["hedged"] = any(cue.kind in HEDGE_KINDS for one in verdicts for cue in one.cues) if verdicts else None
    if words.has_certainty:
        grades = [verdict.certainty for verdict in verdicts if verdict.certainty is not None]
        found["certainty"] = round(min(grades), CERTAINTY_DIGITS) if grades else None
    return found
