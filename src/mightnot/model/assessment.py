"""The status of terms: present, absent, possible or hypothetical."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import NoReturn

import numpy as np

from mightnot.arrays import Floats, softmax
from mightnot.errors import InputError
from mightnot.model.mentions import Mention
from mightnot.model.passages import SplitText
from mightnot.model.reader import cue_of
from mightnot.model.records import DIGITS, Finding
from mightnot.model.word_reader import Passage, WordReader
from mightnot.schema.factors import NEGATION, UNCERTAINTY
from mightnot.schema.rows import Cue
from mightnot.schema.word_labels import CONDITION, HEDGE_KINDS, IMPLIED, QUESTION, STATUS_LABELS, status_of
from mightnot.text.sentences import Segment


@dataclass
class _Evidence:
    """What the passages say of one mention. Nearly always there is one."""

    text: str
    start: int
    end: int
    term: str | None
    logits: list[Floats] = field(default_factory=list)
    cues: list[Cue] = field(default_factory=list)


def assess_texts(
    words: WordReader, texts: Sequence[tuple[str, Sequence[Mention]]], segment: Segment
) -> list[list[Finding]]:
    """Only the sentences that hold a mention are read."""
    asked = [(SplitText(text, segment, words.reader.shorthand), mentions) for text, mentions in texts if mentions]
    findings = chain.from_iterable(assess_splits(words, asked))
    return [[next(findings) or _refuse(mention) for mention in mentions] for _, mentions in texts]


def _refuse(mention: Mention) -> NoReturn:
    raise InputError(f"the span {mention[:2]} covers no word; give the offsets of a term")


def assess_splits(
    words: WordReader, texts: Sequence[tuple[SplitText, Sequence[Mention]]]
) -> list[list[Finding | None]]:
    """A mention that covers no word has None."""
    evidence = [[_Evidence(split.text[a:b], a, b, term) for a, b, term in mentions] for split, mentions in texts]
    asked = [
        (split.text, window, [found[at] for at in about])
        for (split, _), found in zip(texts, evidence, strict=True)
        for window, about in split.windows_about([(one.start, one.end) for one in found])
    ]
    for passage, (*_, about) in zip(words.read([(text, window) for text, window, _ in asked]), asked, strict=True):
        _weigh(words, passage, about)
    return [[_finding(one) if one.logits else None for one in found] for found in evidence]


def _weigh(words: WordReader, passage: Passage, mentions: list[_Evidence]) -> None:
    logits = np.stack([passage.reading.logits[:, words.columns[label]] for label in STATUS_LABELS], axis=1)
    cues = None
    for mention in mentions:
        mention.logits.extend(own := logits[passage.units.within(mention.start, mention.end)])
        if (own[..., 1] > own[..., 0]).any():
            cues = [*words.cues(passage), *_implied_denials(words, passage)] if cues is None else cues
            mention.cues += cues


def _implied_denials(words: WordReader, passage: Passage) -> Iterator[Cue]:
    """Words such as "resolved" and "non-smoker" deny a term, though they make no sentence negated."""
    if IMPLIED in words.columns:
        places = np.flatnonzero(words.logits(passage, IMPLIED, passage.units.of_words).argmax(1))
        for run in np.split(places, np.flatnonzero(np.diff(places) > 1) + 1) if len(places) else ():
            yield replace(cue_of(passage.statement, NEGATION.name, run[0], run[-1]), kind=NEGATION.name)


def _finding(mention: _Evidence) -> Finding:
    negation, uncertainty, condition = softmax(np.mean(mention.logits, axis=0))[:, 1].tolist()
    status = status_of(negation > 0.5, uncertainty > 0.5, condition > 0.5)
    kinds = {"hypothetical": (CONDITION,), "possible": (*HEDGE_KINDS, QUESTION)}.get(status, ())
    deciding = _deciding(mention, [cue for cue in mention.cues if cue.factor == UNCERTAINTY.name and cue.kind in kinds])
    if negation > 0.5:
        deciding += _deciding(mention, [cue for cue in mention.cues if cue.factor == NEGATION.name])
    cues = sorted(deciding, key=lambda cue: cue.start)
    shares = round(negation, DIGITS), round(uncertainty, DIGITS)
    return Finding(mention.text, mention.start, mention.end, status, *shares, cues, mention.term)


def _deciding(mention: _Evidence, cues: list[Cue]) -> list[Cue]:
    """The cues whose scope holds the mention, or else the nearest."""
    governing = [cue for cue in cues if any(a < mention.end and mention.start < b for a, b in cue.scope)]
    return governing or sorted(cues, key=lambda cue: max(cue.start - mention.end, mention.start - cue.end))[:1]
