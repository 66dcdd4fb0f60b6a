"""Rewriting texts sentence by sentence, and putting them together again."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple, Protocol

from mightnot.model.goals import Goal
from mightnot.model.reader import Reader, Statement
from mightnot.model.records import DIGITS, Rewrite
from mightnot.schema.factors import NEGATION
from mightnot.schema.rows import Offsets
from mightnot.text.pieces import MAX_WORDS
from mightnot.text.quotes import quoted_spans
from mightnot.text.sentences import Segment

Targets = Mapping[str, int]
TOO_LONG = f"the sentence has more than {MAX_WORDS} words; split it"
UNSURE = "no edit was found that is sure to be good English"


class Sentence(NamedTuple):
    """Offsets count from the sentence's start, and a quotation may reach beyond both of its ends."""

    text: str
    aim: Offsets | None
    quotes: list[Offsets]


@dataclass(frozen=True)
class Outcome:
    """The wordings found for one sentence, best first, or the reason why there are none."""

    wordings: list[str] = field(default_factory=list)
    reason: str | None = None
    confidence: float | None = None


class SentenceRewriter(Protocol):
    def rewrite(self, sentences: Sequence[Sentence], goal: Goal) -> list[Outcome]: ...


class Decoding(Protocol):
    def rewrite(self, statements: Sequence[Statement], targets: Targets, wanted: int) -> list[Outcome]:
        """Up to `wanted` wordings for each statement; none of them is in the target state yet."""


class ByDecoder:
    """A decoder moves whole sentences from one class to another, and can do no more."""

    def __init__(self, reader: Reader, decoding: Decoding) -> None:
        self.reader, self.decoding = reader, decoding

    def rewrite(self, sentences: Sequence[Sentence], goal: Goal) -> list[Outcome]:
        statements = self.reader.read([sentence.text for sentence in sentences], keep_states=True)
        outcomes = [Outcome() for _ in statements]
        for targets in [{NEGATION.name: 0}, {NEGATION.name: 1}] if goal.flips else [goal.states]:
            places = [at for at, statement in enumerate(statements) if not reaches(statement, targets)]
            found = self.decoding.rewrite([statements[at] for at in places], targets, goal.wanted)
            for at, outcome in zip(places, found, strict=True):
                outcomes[at] = outcome
        return outcomes


def reaches(statement: Statement, targets: Targets) -> bool:
    return all(statement.classes[name] == index for name, index in targets.items())


def rewrite_texts(
    reader: Reader,
    rewriter: SentenceRewriter,
    aimed: Sequence[tuple[str, Offsets | None]],
    goal: Goal,
    segment: Segment,
) -> list[Rewrite]:
    """Of a text with an aim, only the sentence that holds it is rewritten."""
    spans = [_chosen(reader.sentence_spans(text, segment), aim) for text, aim in aimed]
    sentences = [one for (text, aim), found in zip(aimed, spans, strict=True) for one in _sentences(text, found, aim)]
    outcomes = iter(rewriter.rewrite(sentences, goal))
    return [
        _assemble(text, places, list(islice(outcomes, len(places))), goal)
        for (text, _), places in zip(aimed, spans, strict=True)
    ]


def _chosen(spans: list[Offsets], aim: Offsets | None) -> list[Offsets]:
    return spans if aim is None else [(start, end) for start, end in spans if start < aim[1] and aim[0] < end][:1]


def _sentences(text: str, spans: list[Offsets], aim: Offsets | None) -> Iterator[Sentence]:
    quotes = quoted_spans(text)
    for start, end in spans:
        first = bisect_left(quotes, start + 1, key=lambda quote: quote[1])
        own = [(a - start, b - start) for a, b in quotes[first : bisect_left(quotes, (end,))]]
        yield Sentence(text[start:end], aim and (aim[0] - start, aim[1] - start), own)


def _assemble(text: str, spans: list[Offsets], outcomes: list[Outcome], goal: Goal) -> Rewrite:
    reasons = [
        f"sentence {number}: {outcome.reason}" if len(spans) > 1 else outcome.reason
        for number, outcome in enumerate(outcomes, start=1)
        if outcome.reason
    ]
    reason = "; ".join(reasons) or None
    count = max((len(outcome.wordings) for outcome in outcomes), default=0)
    # A text has a factor if any sentence has it: one changed sentence adds it, but one left over keeps it.
    if reason and (not count or goal.removes):
        return Rewrite(text, text, "refused", reason)
    if not count:
        return Rewrite(text, text, "unchanged")
    versions = [_splice(text, spans, outcomes, rank) for rank in range(count)]
    confidences = [round(outcome.confidence, DIGITS) for outcome in outcomes if outcome.confidence is not None]
    return Rewrite(text, versions[0], "changed", reason, versions[1:], min(confidences, default=None))


def _splice(text: str, spans: list[Offsets], outcomes: list[Outcome], rank: int) -> str:
    parts, done = [], 0
    for (start, end), outcome in zip(spans, outcomes, strict=True):
        if outcome.wordings:
            parts += [text[done:start], outcome.wordings[min(rank, len(outcome.wordings) - 1)]]
            done = end
    spliced = "".join([*parts, text[done:]])
    # A sentence with no apostrophe of its own takes the style of the text around it.
    return spliced.replace("'", "’") if "’" in text and "'" not in text else spliced
