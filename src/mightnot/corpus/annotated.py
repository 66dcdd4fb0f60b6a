"""Rows built from text in which cues are marked."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from mightnot.corpus.spacing import spaced_words
from mightnot.schema.factors import NEGATION, UNCERTAINTY, Factor
from mightnot.schema.rows import Cue, Label, Offsets, Row, Span

FACTORS = (NEGATION, UNCERTAINTY)
# SFU and BioScope share their annotation scheme.
FACTOR_OF_CUE_TYPE = {"negation": NEGATION.name, "speculation": UNCERTAINTY.name}


@dataclass(frozen=True, slots=True)
class Mark:
    """Tokens that carry equal marks belong to one cue."""

    factor: str
    key: int


@dataclass(frozen=True, slots=True)
class MarkedToken:
    """`scopes` holds the keys of the cues that govern the token."""

    text: str
    marks: tuple[Mark, ...] = ()
    scopes: tuple[int, ...] = ()


def _spaced(tokens: Sequence[MarkedToken], natural: bool) -> list[str]:
    words = [token.text for token in tokens]
    return spaced_words(words) if natural else [f" {word}" if i else word for i, word in enumerate(words)]


def cues_with_scopes(
    tokens: Sequence[MarkedToken], *, natural: bool = False
) -> list[tuple[list[Offsets], list[Offsets]]]:
    """The parts and the scope of each cue that has one, as offsets into the text of `join_tokens`."""
    parts: dict[int, list[Offsets]] = defaultdict(list)
    scopes: dict[int, list[Offsets]] = defaultdict(list)
    end = 0
    for token, piece in zip(tokens, _spaced(tokens, natural), strict=True):
        before, end = end, end + len(piece)
        start = end - len(piece.lstrip())
        for own in (parts[mark.key] for mark in token.marks):
            own.append((own.pop()[0] if own and own[-1][1] == before else start, end))
        for key in token.scopes:
            scopes[key].append((start, end))
    return [(own, scopes[key]) for key, own in parts.items() if key in scopes]


def join_tokens(tokens: Sequence[MarkedToken], *, natural: bool = False) -> tuple[str, list[Cue]]:
    """Join with spaces, or with `natural` spacing. A cue in parts ("neither … nor") gives a `Cue` a part."""
    pieces = _spaced(tokens, natural)
    spans: list[tuple[Mark, int, int]] = []
    open_spans: dict[Mark, int] = {}
    end = 0
    for token, piece in zip(tokens, pieces, strict=True):
        end += len(piece)
        open_spans = {mark: index for mark, index in open_spans.items() if mark in token.marks}
        for mark in token.marks:
            if mark not in open_spans:
                open_spans[mark] = len(spans)
                spans.append((mark, end - len(piece.lstrip()), end))
            spans[open_spans[mark]] = (mark, spans[open_spans[mark]][1], end)
    text = "".join(pieces)
    return text, [Cue(mark.factor, start, end, text[start:end]) for mark, start, end in spans]


def row_from_cues(
    identifier: str,
    text: str,
    cues: Iterable[Cue],
    source: str,
    *,
    gold: bool = True,
    known: Sequence[Factor] = FACTORS,
    spans: Iterable[Span] = (),
) -> Row:
    """A factor holds if it has a cue; its label is missing unless the factor is `known`."""
    ordered = tuple(sorted(set(cues), key=lambda cue: (cue.start, cue.end, cue.factor)))
    present = {cue.factor for cue in ordered}
    labels: dict[str, Label] = {factor.field: factor.name in present if factor in known else None for factor in FACTORS}
    return Row(identifier, text, labels, source, gold, ordered, spans=tuple(spans))
