"""From a family of statements about one claim to rows, each with its counterparts."""

from collections.abc import Iterator, Sequence
from random import Random

from mightnot.corpus.labelled.claims import (
    NO_SIDE,
    OTHER_CLAIM,
    OTHER_NUMBER,
    OTHER_WORD,
    QUERIES,
    SIDES,
    Family,
    Line,
)
from mightnot.schema.relations import AGREES, CONTRADICTS, UNRELATED, UNSURE, Counterpart, Relation
from mightnot.text.lexicon import FUNCTION_WORDS

LINKS = ("{}, but {}.", "{}, and {}.", "{} but {}.", "{} and {}.", "{}; {}.", "Although {}, {}.", "{}, though {}.")
JOINED_SHARE, OWN_ASIDE_SHARE, ITSELF_SHARE = 0.17, 0.6, 0.25
LONGEST_JOINED = 120


def relations_of(one: Line, other: Line) -> tuple[Relation, ...]:
    """Empty where the marks do not settle it."""
    marks, sides = {one.mark, other.mark}, [SIDES[line.mark] for line in (one, other) if line.mark in SIDES]
    if len(sides) == 2:
        return (AGREES if sides[0] == sides[1] else CONTRADICTS,)
    if OTHER_CLAIM in marks:
        return (UNRELATED,) if len(marks) == 2 else ()
    if NO_SIDE in marks:
        return (UNSURE,) if sides else ()
    if sides != [1] or not marks.isdisjoint(QUERIES):
        return ()
    return {OTHER_NUMBER: (CONTRADICTS,), OTHER_WORD: (CONTRADICTS, UNRELATED)}[min(marks - SIDES.keys())]


def paired(family: Family, strangers: Sequence[str], rng: Random) -> Iterator[tuple[str, list[Counterpart]]]:
    """Each text with those after it. Some are also given with a clause about another claim, which changes nothing."""
    asides = [line.text for line in family if line.mark == OTHER_CLAIM]
    aside = rng.choice(asides if asides and rng.random() < OWN_ASIDE_SHARE else strangers)
    link, is_first = rng.choice(LINKS), rng.random() < 0.5
    is_apart = all(line.text != aside or line.mark == OTHER_CLAIM for line in family)
    joinable = [line for line in family if is_apart and line.text != aside and _joins(line, aside)]
    chosen = rng.sample(joinable, min(len(joinable), round(JOINED_SHARE * len(family) + rng.random() - 0.5)))
    lines = [*family, *(_joined(line, aside, link, is_first) for line in chosen)]
    for at, line in enumerate(lines):
        counterparts = [Counterpart(line.text, (AGREES,))] if rng.random() < ITSELF_SHARE else []
        for place, other in enumerate(lines[at + 1 :], at + 1):
            found = relations_of(line, other)
            # Two texts that both hold the aside agree on it.
            shares_aside = place >= len(family) and (at >= len(family) or line.text == aside)
            if found and (not shares_aside or found == (CONTRADICTS,)):
                counterparts.append(Counterpart(other.text, found, (line.claim, other.claim)))
        if counterparts:
            yield line.text, counterparts


def _joins(line: Line, aside: str) -> bool:
    is_short = len(line.text) + len(aside) <= LONGEST_JOINED
    return is_short and not line.claim and line.mark not in QUERIES and "?" not in line.text + aside


def _joined(line: Line, aside: str, link: str, is_first: bool) -> Line:
    own, other = _as_clause(line.text), _as_clause(aside)
    text = link.format(own, other) if is_first else link.format(other, own)
    start = link.index("{") if is_first else len(text) - len(own) - 1
    return Line(line.mark, text[0].upper() + text[1:], (start, start + len(own)))


def _as_clause(sentence: str) -> str:
    clause, first = sentence.rstrip(".! ") or sentence, sentence.split()[0].lower()
    return clause[0].lower() + clause[1:] if first in FUNCTION_WORDS and first != "i" else clause
