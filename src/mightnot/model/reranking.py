"""Putting the passages that agree with a query above those that contradict it, and moving nothing else."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence, Set
from math import fsum, isfinite
from typing import Any

from mightnot.errors import InputError
from mightnot.model.partners import rarity, stems
from mightnot.model.passages import SplitText
from mightnot.model.reader import Reader
from mightnot.model.records import DIGITS, Hit
from mightnot.model.relating import NO_VERDICT, Sentences, Verdict, relate
from mightnot.schema.relations import AGREES, CONTRADICTS, UNRELATED
from mightnot.text.questions import may_be_yes_or_no
from mightnot.text.sentences import Segment

# These were chosen on the first 400 rows of NevIR.
PARTNERS = 2
BEARING_WEIGHT, STANCE_WEIGHT = 2.0, 1.5
# The comparer can find one clause of a long query anywhere. So a passage that lacks much of the query, beside
# the one that lacks least, is off the topic unless the verdict is this sure.
MOST_LACKING, LEAST_SHARE, SURE_ANYWAY = 2, 0.7, 0.9


def rerank(reader: Reader, query: str, texts: list[str], scores: Any, segment: Segment) -> list[Hit]:
    if not isinstance(query, str):
        raise InputError(f"the query is {type(query).__name__}, not a string; rerank takes one query at a time")
    given = _checked_scores(scores, len(texts))
    asked, *passages = (Sentences(SplitText(text, segment, reader.shorthand)) for text in (query, *texts))
    if not asked.sentences:
        raise InputError("the query is empty; give the words that were searched for")
    return _ranked(asked, passages, relate(reader, [(asked, passage) for passage in passages], PARTNERS), given)


def _checked_scores(scores: Any, count: int) -> list[float] | None:
    if scores is None:
        return None
    try:
        if isinstance(scores, str | bytes | Mapping | Set) or not isinstance(scores, Iterable):
            raise TypeError
        found = [float(score) for score in scores]
    except (TypeError, ValueError, OverflowError):
        raise InputError("scores must be a list of numbers, one for each passage, the highest for the best") from None
    if len(found) != count:
        raise InputError(f"there are {len(found)} scores for {count} passages; give one for each, or none")
    for at, score in enumerate(found):
        if not isfinite(score):
            raise InputError(f"score {at} is {score}; give a finite number for each passage")
    return found


def _ranked(
    query: Sentences, passages: Sequence[Sentences], verdicts: list[Verdict], scores: list[float] | None
) -> list[Hit]:
    """The scores stay in their places while the passages move, so they keep their scale and still fall."""
    shares, lacking = _word_shares(query, passages)
    least = LEAST_SHARE * max(shares, default=0)
    verdicts = [
        verdict if count <= MOST_LACKING or share >= least or abs(verdict.score) >= SURE_ANYWAY else NO_VERDICT
        for verdict, share, count in zip(verdicts, shares, lacking, strict=True)
    ]
    if any(may_be_yes_or_no(sentence.words) for sentence in query.sentences):
        verdicts = [verdict.without(AGREES, CONTRADICTS) for verdict in verdicts]
    own = [
        share + BEARING_WEIGHT * (1 - verdict.chance(UNRELATED)) + STANCE_WEIGHT * verdict.score
        for share, verdict in zip(shares, verdicts, strict=True)
    ]
    given = [round(score, DIGITS) for score in own] if scores is None else scores
    order = _with_agreement_first(sorted(range(len(passages)), key=lambda at: (-given[at], -own[at])), verdicts)
    return [
        Hit(at, passages[at].text, score, verdicts[at].relation, verdicts[at].evidence)
        for at, score in zip(order, sorted(given, reverse=True), strict=True)
    ]


def _word_shares(query: Sentences, passages: Sequence[Sentences]) -> tuple[list[float], list[int]]:
    """The share of the query's words that each passage has, the rare ones counting most, and how many it lacks."""
    wanted = stems(word for sentence in query.sentences for word in sentence.words)
    held = [wanted & passage.partners.holding.keys() for passage in passages]
    counts = Counter(stem for found in held for stem in found)
    # A word that the passages at hand all have is still a sign of the topic.
    weights = {stem: 1 + rarity(counts[stem], len(passages)) for stem in wanted}
    total = fsum(weights.values()) or 1
    return [fsum(map(weights.__getitem__, found)) / total for found in held], [len(wanted - found) for found in held]


def _with_agreement_first(order: list[int], verdicts: list[Verdict]) -> list[int]:
    """The passages that agree go just above the first one that contradicts."""
    first = next((place for place, at in enumerate(order) if verdicts[at].relation == CONTRADICTS), len(order))
    return order[:first] + sorted(order[first:], key=lambda at: verdicts[at].relation != AGREES)
