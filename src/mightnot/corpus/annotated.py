"""Rows built from text in which cues are marked."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from mightnot.schema.factors import NEGATION, UNCERTAINTY, Factor
from mightnot.schema.rows import Cue, Label, Row

FACTORS = (NEGATION, UNCERTAINTY)
# SFU and BioScope share their annotation scheme.
FACTOR_OF_CUE_TYPE = {"negation": NEGATION.name, "speculation": UNCERTAINTY.name}


@dataclass(frozen=True, slots=True)
class Mark:
    """Tokens that carry equal marks belong to one cue."""

    factor: str
    key: int


@dataclass(frozen=True, slots=True)
class Token:
    text: str
    marks: tuple[Mark, ...] = ()


def join_tokens(tokens: Sequence[Token]) -> tuple[str, list[Cue]]:
    """Join with spaces. A cue in several parts ("neither … nor") gives one `Cue` a part."""
    text = " ".join(token.text for token in tokens)
    spans: list[tuple[Mark, int, int]] = []
    latest: dict[Mark, int] = {}
    start = 0
    for token in tokens:
        end = start + len(token.text)
        for mark in token.marks:
            if mark in latest and spans[latest[mark]][2] == start - 1:
                spans[latest[mark]] = (mark, spans[latest[mark]][1], end)
            else:
                latest[mark] = len(spans)
                spans.append((mark, start, end))
        start = end + 1
    return text, [Cue(mark.factor, start, end, text[start:end]) for mark, start, end in spans]


def row_from_cues(
    identifier: str,
    text: str,
    cues: Iterable[Cue],
    source: str,
    *,
    gold: bool = True,
    known: Sequence[Factor] = FACTORS,
) -> Row:
    """A factor holds if it has a cue; its label is missing unless the factor is `known`."""
    ordered = tuple(sorted(set(cues), key=lambda cue: (cue.start, cue.end, cue.factor)))
    present = {cue.factor for cue in ordered}
    labels: dict[str, Label] = {
        factor.field: factor.name in present if factor in known else None for factor in FACTORS
    }
    return Row(identifier, text, labels, source, gold, ordered)
