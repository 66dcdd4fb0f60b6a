"""Rewriting texts sentence by sentence, with each output read again and checked."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from mightnot.model.reader import Reader, Statement
from mightnot.model.records import Rewrite
from mightnot.text.sentences import Segment

Targets = Mapping[str, int]


@dataclass(frozen=True)
class Outcome:
    """The wordings found for one sentence, best first, or the reason why there are none."""

    wordings: list[str] = field(default_factory=list)
    reason: str | None = None


class SentenceRewriter(Protocol):
    def rewrite(self, statements: Sequence[Statement], targets: Targets, wanted: int) -> list[Outcome]:
        """Up to `wanted` wordings for each statement; none of them is in the target state yet."""


def reaches(statement: Statement, targets: Targets) -> bool:
    return all(statement.classes[name] == index for name, index in targets.items())


def rewrite_texts(
    reader: Reader,
    rewriter: SentenceRewriter,
    texts: Sequence[str],
    targets: Targets,
    alternatives: int,
    segment: Segment,
) -> list[Rewrite]:
    spans = [reader.sentence_spans(text, segment) for text in texts]
    sentences = [text[start:end] for text, found in zip(texts, spans, strict=True) for start, end in found]
    statements = reader.read(sentences, keep_states=True)
    pending = [statement for statement in statements if not reaches(statement, targets)]
    found = iter(rewriter.rewrite(pending, targets, 1 + alternatives))
    outcomes = (Outcome() if reaches(statement, targets) else next(found) for statement in statements)
    return [
        _assemble(text, places, [next(outcomes) for _ in places], targets)
        for text, places in zip(texts, spans, strict=True)
    ]


def _assemble(text: str, spans: list[tuple[int, int]], outcomes: list[Outcome], targets: Targets) -> Rewrite:
    reasons = [
        f"sentence {number}: {outcome.reason}" if len(spans) > 1 else outcome.reason
        for number, outcome in enumerate(outcomes, start=1)
        if outcome.reason
    ]
    reason = "; ".join(reasons) or None
    count = max((len(outcome.wordings) for outcome in outcomes), default=0)
    # A text has a factor if any sentence has it: one changed sentence adds it, but one left over keeps it.
    if reason and (not count or 0 in targets.values()):
        return Rewrite(text, text, "refused", reason)
    if not count:
        return Rewrite(text, text, "unchanged")
    versions = [_splice(text, spans, outcomes, rank) for rank in range(count)]
    return Rewrite(text, versions[0], "changed", reason, versions[1:])


def _splice(text: str, spans: list[tuple[int, int]], outcomes: list[Outcome], rank: int) -> str:
    parts, done = [], 0
    for (start, end), outcome in zip(spans, outcomes, strict=True):
        if outcome.wordings:
            parts += [text[done:start], outcome.wordings[min(rank, len(outcome.wordings) - 1)]]
            done = end
    spliced = "".join([*parts, text[done:]])
    # A sentence with no apostrophe of its own takes the style of the text around it.
    return spliced.replace("'", "’") if "’" in text and "'" not in text else spliced
